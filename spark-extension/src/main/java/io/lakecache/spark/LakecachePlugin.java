package io.lakecache.spark;

import static java.util.Objects.requireNonNull;

import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.system.Gauges;
import io.lakecache.spark.system.NodeStatistics;
import io.lakecache.spark.system.StatisticsReporter;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/** For {@code spark.plugins}. Adds the SQL extension, and starts and stops each JVM's caches. */
public final class LakecachePlugin implements SparkPlugin {
    private static final String EXTENSIONS = "spark.sql.extensions";

    @Override
    public DriverPlugin driverPlugin() {
        return new DriverPlugin() {
            private volatile @Nullable NodeStatistics nodes;

            @Override
            public Map<String, String> init(SparkContext context, PluginContext plugin) {
                Installation.install(context);
                nodes = NodeStatistics.of(context);
                String named = context.conf().get(EXTENSIONS, "");
                if (!named.contains(LakecacheExtensions.class.getName())) {
                    context.conf()
                            .set(
                                    EXTENSIONS,
                                    (named.isBlank() ? "" : named + ",") + LakecacheExtensions.class.getName());
                }
                return Map.of();
            }

            @Override
            public void registerMetrics(String application, PluginContext plugin) {
                Gauges.register(plugin.metricRegistry(), "total.", requireNonNull(nodes)::totals);
            }

            @Override
            public Object receive(Object message) {
                return requireNonNull(nodes).receive((NodeStatistics.Report) message);
            }

            @Override
            public void shutdown() {
                SparkNode.stop();
            }
        };
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            private @Nullable StatisticsReporter reporter;

            @Override
            public void init(PluginContext context, Map<String, String> extraConf) {
                // In local mode the driver's caches are the executor's.
                if (!SparkNode.get().isDriver()) {
                    reporter = new StatisticsReporter(context);
                    Gauges.register(
                            context.metricRegistry(), "", SparkNode.get().cache()::statistics);
                }
            }

            @Override
            public void shutdown() {
                if (reporter != null) {
                    reporter.close();
                    SparkNode.stop();
                }
            }
        };
    }
}
