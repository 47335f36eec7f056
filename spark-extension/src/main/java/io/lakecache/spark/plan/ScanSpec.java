package io.lakecache.spark.plan;

import io.lakecache.config.KeyIndex;
import io.lakecache.fetch.Warming;
import io.lakecache.insight.ScannedTable;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.spark.joins.JoinFilter;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * What the plan around a scan allows.
 *
 * @param conjuncts the engine drops every row on which one of these is not true
 * @param joins the engine drops, further up, every row that one of these rules out
 * @param allowed false if a rule keeps the table out of the caches
 * @param warming null unless the scan is a warm-up
 * @param picker null unless the scan feeds partial aggregates that are cached
 * @param index the key index to use or to build, if any
 * @param table null for a scan that no user has asked for
 */
public record ScanSpec(
        List<Expression> conjuncts,
        List<JoinFilter> joins,
        TaskPlanner.Layout layout,
        boolean allowed,
        @Nullable Warming warming,
        @Nullable RangePicker picker,
        @Nullable KeyIndex index,
        @Nullable ScannedTable table) {
    public static final ScanSpec UNFILTERED =
            new ScanSpec(List.of(), List.of(), TaskPlanner.Layout.FREE, true, null, null, null, null);
    public static final ScanSpec DENIED =
            new ScanSpec(List.of(), List.of(), TaskPlanner.Layout.FIXED, false, null, null, null, null);

    /** Whether the scan may be read by our own readers. */
    public boolean isFiltered() {
        return !conjuncts.isEmpty() || !joins.isEmpty() || picker != null || buildsIndex();
    }

    public FilterNotes notes(SparkPlan scan) {
        return new FilterNotes(scan.sparkContext(), table);
    }

    public boolean buildsIndex() {
        return warming != null && warming.index() != null;
    }

    public ScanSpec withConjuncts(List<Expression> others) {
        return new ScanSpec(others, joins, layout, allowed, warming, picker, index, table);
    }

    public ScanSpec withPicker(RangePicker other) {
        return new ScanSpec(conjuncts, joins, layout, allowed, warming, other, index, table);
    }

    /** Leaves the literals out of plans and logs. */
    @Override
    public String toString() {
        return "Lakecache";
    }
}
