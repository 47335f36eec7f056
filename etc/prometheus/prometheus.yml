# Scrapes both engines, and renames Lakecache's statistics to what ../grafana/lakecache.json asks for:
# predicateCache.hits becomes lakecache_predicateCache_hits, with the catalog or application as the label "cache".
global:
  scrape_interval: 15s

scrape_configs:
  # Each node needs metrics.jmx-object-names=io.lakecache:* in config.properties (on Trino 476, openmetrics.jmx-object-names).
  - job_name: trino
    basic_auth:
      username: prometheus
    static_configs:
      - targets: ["127.0.0.1:8080"]
    metric_relabel_configs:
      - source_labels: [__name__]
        regex: JMX_io_lakecache_NAME_(.+)_ATTRIBUTE_(.+)
        target_label: cache
        replacement: $1
      - source_labels: [__name__]
        regex: JMX_io_lakecache_NAME_(.+)_ATTRIBUTE_(.+)
        target_label: __name__
        replacement: lakecache_$2

  # The driver serves the totals of its application, with the settings in ../spark/spark-defaults.conf.
  - job_name: spark
    metrics_path: /metrics/prometheus/
    static_configs:
      - targets: ["127.0.0.1:4040"]
    metric_relabel_configs:
      - source_labels: [__name__]
        regex: metrics_(.+)_driver_plugin_io_lakecache_spark_LakecachePlugin_total_(.+)_Value
        target_label: cache
        replacement: $1
      - source_labels: [__name__]
        regex: metrics_(.+)_driver_plugin_io_lakecache_spark_LakecachePlugin_total_(.+)_Value
        target_label: __name__
        replacement: lakecache_$2
