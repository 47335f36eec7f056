package io.lakecache.spark.system;

import static java.util.Objects.requireNonNull;

import io.lakecache.NodeCache;
import io.lakecache.config.Budgets;
import io.lakecache.metrics.Usage;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.store.Threads;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On an executor: each second, sends the driver what has changed, and takes its budgets. */
public final class StatisticsReporter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StatisticsReporter.class);
    /** Usage visits every entry, so a large cache reports it less often. */
    private static final int REST_PER_VISIT = 200;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("lakecache-reporter"));
    private final NodeCache cache = SparkNode.get().cache();
    private final ScheduledFuture<?> schedule;
    private Map<String, Long> sent = Map.of();
    private Map<String, Long> atLastVisit = Map.of();
    private long nextVisitNanos = System.nanoTime();

    public StatisticsReporter(PluginContext context) {
        schedule = timer.scheduleWithFixedDelay(() -> report(context), 1, 1, TimeUnit.SECONDS);
    }

    private void report(PluginContext context) {
        Map<String, Long> values = cache.statistics();
        try {
            Object budgets = context.ask(new NodeStatistics.Report(
                    context.executorID(),
                    values.equals(sent) ? null : values,
                    usageIfDue(values),
                    cache.counters().filters().take()));
            sent = values;
            cache.budgets().adopt(Utils.deserialize((byte[]) budgets, requireNonNull(Budgets.class.getClassLoader())));
        } catch (Exception e) {
            LOG.debug("Cannot send statistics to the driver", e);
        }
    }

    private @Nullable Usage usageIfDue(Map<String, Long> values) {
        long start = System.nanoTime();
        if (values.equals(atLastVisit) || start - nextVisitNanos < 0) {
            return null;
        }
        Usage usage = cache.usage();
        atLastVisit = values;
        // The first visit loads classes, and says nothing of the others.
        nextVisitNanos = start + (sent.isEmpty() ? 0 : (System.nanoTime() - start) * REST_PER_VISIT);
        return usage;
    }

    @Override
    public void close() {
        schedule.cancel(false);
        timer.shutdown();
    }
}
