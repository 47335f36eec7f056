package io.lakecache.spark.system;

import io.lakecache.NodeCache;
import io.lakecache.metrics.Usage;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.sql.Row;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;

/** On the driver: what each executor last sent. */
public final class NodeStatistics {
    /** A node's statistics and usage. */
    public record Report(String node, Map<String, Long> values, Usage usage) implements Serializable {}

    private final Map<String, Report> byExecutor = new ConcurrentHashMap<>();

    public void receive(Report report) {
        byExecutor.put(report.node(), report);
    }

    /** Gives rows for the driver, and for each executor that still runs. */
    List<Row> rows(SparkContext context, Function<Report, Stream<Row>> ofNode) {
        byExecutor.keySet().retainAll(context.isLocal() ? Set.of() : Set.copyOf(Scala.list(context.getExecutorIds())));
        Map<String, Report> all = new TreeMap<>(byExecutor);
        NodeCache own = SparkNode.get().cache();
        all.put(SparkNode.DRIVER, new Report(SparkNode.DRIVER, own.statistics(), own.usage()));
        return all.values().stream().flatMap(ofNode).toList();
    }
}
