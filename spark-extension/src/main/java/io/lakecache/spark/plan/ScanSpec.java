package io.lakecache.spark.plan;

import io.lakecache.placement.TaskPlanner;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * What the plan around a scan allows.
 *
 * @param conjuncts the engine drops every row on which one of these is not true
 */
public record ScanSpec(List<Expression> conjuncts, TaskPlanner.Layout layout) {
    /** Leaves the literals out of plans and logs. */
    @Override
    public String toString() {
        return "Lakecache";
    }
}
