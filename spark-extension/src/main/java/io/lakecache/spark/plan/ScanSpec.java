package io.lakecache.spark.plan;

import io.lakecache.fetch.Warming;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.spark.joins.JoinFilter;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What the plan around a scan allows.
 *
 * @param conjuncts the engine drops every row on which one of these is not true
 * @param allowed false if a rule keeps the table out of the caches
 * @param warming null unless the scan is a warm-up
 * @param picker null unless the scan feeds partial aggregates that are cached
 */
public record ScanSpec(
        List<Expression> conjuncts,
        List<JoinFilter> joins,
        TaskPlanner.Layout layout,
        boolean allowed,
        @Nullable Warming warming,
        @Nullable RangePicker picker) {
    public static final ScanSpec DENIED =
            new ScanSpec(List.of(), List.of(), TaskPlanner.Layout.FIXED, false, null, null);

    /** Whether the scan may be read by our own readers. */
    public boolean isFiltered() {
        return !conjuncts.isEmpty() || !joins.isEmpty() || picker != null;
    }

    public ScanSpec withConjuncts(List<Expression> others) {
        return new ScanSpec(others, joins, layout, allowed, warming, picker);
    }

    public ScanSpec withPicker(RangePicker other) {
        return new ScanSpec(conjuncts, joins, layout, allowed, warming, other);
    }

    /** Leaves the literals out of plans and logs. */
    @Override
    public String toString() {
        return "Lakecache";
    }
}
