package io.lakecache.spark.system;

import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;

/** On the driver: the statistics that each executor last sent. */
public final class NodeStatistics {
    /** An executor's statistics. */
    public record Report(String executor, Map<String, Long> values) implements Serializable {}

    private final Map<String, Map<String, Long>> byExecutor = new ConcurrentHashMap<>();

    public void receive(Report report) {
        byExecutor.put(report.executor(), report.values());
    }

    /** The driver's own, and those of the executors that still run. */
    Map<String, Map<String, Long>> current(SparkContext context) {
        byExecutor.keySet().retainAll(context.isLocal() ? Set.of() : Set.copyOf(Scala.list(context.getExecutorIds())));
        Map<String, Map<String, Long>> all = new TreeMap<>(byExecutor);
        all.put(SparkNode.DRIVER, SparkNode.get().cache().statistics());
        return all;
    }
}
