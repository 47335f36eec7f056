package io.lakecache.spark;

import io.lakecache.manifest.ManifestCache;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.system.LakecacheTab;
import io.lakecache.spark.system.NodeStatistics;
import io.lakecache.spark.warmup.SparkWarmups;
import org.apache.spark.SparkContext;

/** What has to happen once on the driver, whether the plugin or only the extension was named. */
final class Installation {
    private static final String SPARK_VERSION = "4.1";

    private Installation() {}

    static void checkVersion(String version) {
        if (!version.startsWith(SPARK_VERSION + ".")) {
            throw new IllegalStateException(
                    "This Lakecache jar is for Spark %s, and this is Spark %s".formatted(SPARK_VERSION, version));
        }
    }

    /** Harmless when repeated. */
    static void install(SparkContext context) {
        checkVersion(context.version());
        SparkNode.get();
        FileSystems.install(context.hadoopConfiguration(), Settings.schemes(context.conf()));
        if (Libraries.HAS_ICEBERG) {
            ManifestCache.install();
        }
        SparkWarmups.of(context);
        NodeStatistics nodes = NodeStatistics.of(context);
        if (context.ui().isDefined()) {
            SparkNode.get()
                    .state(
                            LakecacheTab.class,
                            () -> LakecacheTab.attach(context.ui().get(), nodes));
        }
    }
}
