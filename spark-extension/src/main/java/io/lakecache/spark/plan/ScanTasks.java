package io.lakecache.spark.plan;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.placement.RangeSummary;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.read.ScanMetrics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.jspecify.annotations.Nullable;

/**
 * The tasks of a stock scan, as lists of its kind of range.
 *
 * @param ranges gives null for one that cannot be cached
 * @param deletes identifies the deletes that apply to one, and gives null if none do
 * @param reader the credentials with which they are read
 */
public record ScanTasks<R>(
        CachedFilter filter,
        List<List<R>> tasks,
        Function<R, @Nullable ScanRange> ranges,
        Function<R, @Nullable Fingerprint> deletes,
        Fingerprint reader) {
    /** Drops and merges tasks by what the executors have reported. Empty if the stock scan will do just as well. */
    public Optional<List<TaskPlanner.Task<R>>> arrange(
            SparkContext context, TaskPlanner.Layout layout, ScanMetrics metrics) {
        Function<R, @Nullable RangeSummary> known = known();
        RangePicker picker = filter.picker();
        if (picker == null && filter.key() == null && TaskPlanner.isAllUnselective(tasks, known)) {
            filter.notes().countStock(filter.number(), Counter.PREDICATE_UNSELECTIVE, tasks.size());
            return Optional.empty();
        }
        Counters dropped =
                SparkNode.get().cache().counters().ofFilter(filter.number()).child();
        List<TaskPlanner.Task<R>> arranged = picker == null
                ? TaskPlanner.plan(tasks, known, layout, context.defaultParallelism(), dropped)
                : TaskPlanner.plan(picker.pick(tasks, this::liveRowsId), known, TaskPlanner.Layout.FIXED, 0, dropped);
        metrics.start(context, dropped);
        return Optional.of(arranged);
    }

    /** Whether some range may have to be read without the caches. */
    public boolean mayMiss() {
        return tasks.stream()
                .flatMap(List::stream)
                .map(known())
                .anyMatch(summary -> summary == null || summary.isUnselective());
    }

    private @Nullable Fingerprint liveRowsId(R part) {
        ScanRange range = ranges.apply(part);
        return range == null
                ? null
                : range.key(Fingerprint.of("live rows")
                        .add(reader)
                        .addUnordered(Optional.ofNullable(deletes.apply(part)).stream()
                                .toList())
                        .build());
    }

    private Function<R, @Nullable RangeSummary> known() {
        Function<ScanRange, @Nullable RangeSummary> summaries =
                SparkNode.get().cache().planner().summaries(filter.filter().ids());
        return part -> {
            ScanRange range = ranges.apply(part);
            return range == null ? null : summaries.apply(range);
        };
    }
}
