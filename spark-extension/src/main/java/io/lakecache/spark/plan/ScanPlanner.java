package io.lakecache.spark.plan;

import io.lakecache.placement.TaskPlanner;
import io.lakecache.spark.read.ScanMetrics;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Plans the tasks of one kind of stock scan. */
public interface ScanPlanner {
    /** Names the table, for counting the runs of its filters. */
    String table();

    /** Empty if the stock scan should run. The RDD gives batches in place of rows if the stock scan does. */
    Optional<Planned> plan(ScanSpec spec, ScanMetrics metrics) throws IOException;

    /** Whether a conjunct is the table's own way of dropping deleted rows, which our readers drop themselves. */
    default boolean isDeleteFilter(Expression conjunct) {
        return false;
    }

    /** Names the first range of a task, stock or ours. */
    Optional<String> firstRange(Partition task);

    /** {@code holders} has, for each task, the executor that is known to cache it. */
    record Planned(RDD<InternalRow> rdd, List<Optional<String>> holders) {
        public static Planned of(RDD<InternalRow> rdd, List<? extends TaskPlanner.Task<?>> tasks) {
            return new Planned(
                    rdd,
                    tasks.stream().map(task -> Optional.ofNullable(task.node())).toList());
        }
    }
}
