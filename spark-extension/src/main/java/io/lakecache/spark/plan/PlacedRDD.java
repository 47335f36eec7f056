package io.lakecache.spark.plan;

import io.lakecache.placement.Placement;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.BlockManagerId;
import scala.collection.immutable.Seq;

/** A scan's tasks, each preferring the executor that caches its ranges. */
final class PlacedRDD<T> extends RDD<T> {
    private static final long serialVersionUID = 1;

    private final RDD<T> scan;
    private final transient ScanPlanner planner;
    private final transient List<Optional<String>> holders;
    private final transient Map<String, Placement<BlockManagerId>> executorsByHost = new HashMap<>();
    private final transient Placement<String> hosts;

    PlacedRDD(RDD<T> scan, ScanPlanner planner, List<Optional<String>> holders) {
        super(scan, scan.elementClassTag());
        this.scan = scan;
        this.planner = planner;
        this.holders = holders;
        // Spark would leave a core idle for three seconds rather than start a task away from its data.
        scan.context().conf().setIfMissing("spark.locality.wait", "0");
        SparkNode.executors(scan.context()).stream()
                .collect(Collectors.groupingBy(BlockManagerId::host))
                .forEach((host, executors) ->
                        executorsByHost.put(host, new Placement<>(executors, BlockManagerId::executorId)));
        this.hosts = new Placement<>(executorsByHost.keySet(), host -> host);
    }

    @Override
    public Partition[] getPartitions() {
        return scan.partitions();
    }

    @Override
    public scala.collection.Iterator<T> compute(Partition task, TaskContext context) {
        return scan.iterator(task, context);
    }

    /** With none, Spark asks the scan itself, which knows where a file system like HDFS keeps the file. */
    @Override
    public Seq<String> getPreferredLocations(Partition task) {
        Optional<String> holder = holders.isEmpty() ? Optional.empty() : holders.get(task.index());
        return Scala.seq(holder
                .or(() -> isStoredOnAnExecutorsHost(task)
                        ? Optional.empty()
                        : planner.firstRange(task).flatMap(this::owner))
                .stream()
                .toList());
    }

    private boolean isStoredOnAnExecutorsHost(Partition task) {
        RDD<?> source = scan;
        while (source.dependencies().nonEmpty()) {
            source = source.dependencies().head().rdd();
        }
        return source.preferredLocations(task).exists(executorsByHost::containsKey);
    }

    /** The host is chosen first, since its disk outlasts its executors. */
    private Optional<String> owner(String range) {
        return hosts.owner(range)
                .map(executorsByHost::get)
                .flatMap(executors -> executors.owner(range))
                .map(SparkNode::location);
    }
}
