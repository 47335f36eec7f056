package io.lakecache.spark.system;

import io.lakecache.NodeCache;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counts;
import io.lakecache.metrics.Usage;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** On the driver: what each executor last sent. */
public final class NodeStatistics {
    /**
     * An executor's news. Each part is null or empty if it has none.
     *
     * @param filters what it has counted since its last report
     */
    public record Report(
            String node,
            @Nullable Map<String, Long> values,
            @Nullable Usage usage,
            Map<Long, Counts> filters) implements Serializable {}

    private final SparkContext context;
    private final Map<String, Map<String, Long>> values = new HashMap<>();
    private final Map<String, Usage> usage = new HashMap<>();
    /** The counts of the executors that have left, so that totals never fall. */
    private final Map<String, Long> departed = new HashMap<>();

    private NodeStatistics(SparkContext context) {
        this.context = context;
    }

    public static NodeStatistics of(SparkContext context) {
        return SparkNode.get().state(NodeStatistics.class, () -> new NodeStatistics(context));
    }

    /** Returns the budgets that the executor is to have, serialised: its network threads cannot load our classes. */
    public synchronized byte[] receive(Report report) {
        if (!values.containsKey(report.node())) {
            forgetDeparted();
        }
        if (report.values() != null) {
            values.put(report.node(), report.values());
        }
        if (report.usage() != null) {
            usage.put(report.node(), report.usage());
        }
        report.filters().forEach(own().counters().filters()::add);
        return Utils.serialize(own().budgets().changes());
    }

    /** The sums over the driver and the executors. */
    public synchronized Map<String, Long> totals() {
        forgetDeparted();
        Map<String, Long> totals = own().statistics();
        Stream.concat(values.values().stream(), Stream.of(departed))
                .forEach(node -> node.forEach((name, value) -> totals.merge(name, value, Long::sum)));
        return totals;
    }

    /** Of the shape {@link Shape#CACHE_STATISTICS}. */
    synchronized List<Row> statisticRows() {
        forgetDeparted();
        return withDriver(values, own().statistics())
                .flatMap(node -> Row.ofStatistics(node.getKey(), node.getValue()).stream())
                .toList();
    }

    /** Of the shape {@link Shape#CACHE_USAGE}. */
    synchronized List<Row> usageRows() {
        forgetDeparted();
        return withDriver(usage, own().usage())
                .flatMap(node -> node.getValue().rows(node.getKey(), own().tableNames()).stream())
                .toList();
    }

    private void forgetDeparted() {
        Set<String> running = SparkNode.executorIds(context);
        values.forEach((node, last) -> Stream.of(Counter.values())
                .filter(counter -> !running.contains(node))
                .forEach(
                        counter -> departed.merge(counter.label(), last.getOrDefault(counter.label(), 0L), Long::sum)));
        values.keySet().retainAll(running);
        usage.keySet().retainAll(running);
    }

    private static <T> Stream<Map.Entry<String, T>> withDriver(Map<String, T> executors, T driver) {
        Map<String, T> all = new TreeMap<>(executors);
        all.put(SparkNode.DRIVER, driver);
        return all.entrySet().stream();
    }

    private static NodeCache own() {
        return SparkNode.get().cache();
    }
}
