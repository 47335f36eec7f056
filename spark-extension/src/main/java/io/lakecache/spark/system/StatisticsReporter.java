package io.lakecache.spark.system;

import io.lakecache.spark.node.SparkNode;
import io.lakecache.store.Threads;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.plugin.PluginContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On an executor: sends its statistics and usage to the driver each second in which they have changed. */
public final class StatisticsReporter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatisticsReporter.class);

    private final ScheduledExecutorService timer =
            java.util.concurrent.Executors.newSingleThreadScheduledExecutor(Threads.daemons("lakecache-reporter"));
    private final ScheduledFuture<?> schedule;
    private Map<String, Long> sent = Map.of();

    public StatisticsReporter(PluginContext context) {
        schedule = timer.scheduleWithFixedDelay(() -> report(context), 1, 1, TimeUnit.SECONDS);
    }

    private void report(PluginContext context) {
        Map<String, Long> values = SparkNode.get().cache().statistics();
        try {
            if (!values.equals(sent)) {
                context.send(new NodeStatistics.Report(
                        context.executorID(), values, SparkNode.get().cache().usage()));
                sent = values;
            }
        } catch (IOException e) {
            LOG.debug("Cannot send statistics to the driver", e);
        }
    }

    @Override
    public void close() {
        schedule.cancel(false);
        timer.shutdown();
    }
}
