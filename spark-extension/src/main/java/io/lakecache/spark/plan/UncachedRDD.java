package io.lakecache.spark.plan;

import io.lakecache.spark.node.SparkNode;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/** A scan of a table that a rule keeps out of the caches. Its tasks read past the block cache. */
final class UncachedRDD<T> extends RDD<T> {
    private static final long serialVersionUID = 1;

    private final RDD<T> scan;

    UncachedRDD(RDD<T> scan) {
        super(scan, scan.elementClassTag());
        this.scan = scan;
    }

    @Override
    public Partition[] getPartitions() {
        return scan.partitions();
    }

    @Override
    public scala.collection.Iterator<T> compute(Partition task, TaskContext context) {
        SparkNode.get().bypassBlocks(context);
        return scan.iterator(task, context);
    }
}
