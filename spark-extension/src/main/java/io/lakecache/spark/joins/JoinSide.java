package io.lakecache.spark.joins;

import io.lakecache.scan.ScanRange;
import io.lakecache.spark.node.Scala;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;

/**
 * The logical plan that a scan came from: one table, under filters and projections.
 *
 * @param rows an estimate for the table
 */
record JoinSide(LogicalPlan plan, double rows) {
    static Optional<JoinSide> of(SparkPlan scan) {
        if (scan.logicalLink().isEmpty()) {
            return Optional.empty();
        }
        LogicalPlan table = scan.logicalLink().get();
        while (table instanceof Project || table instanceof Filter) {
            table = table.children().head();
        }
        if (table.children().nonEmpty() || table instanceof LogicalQueryStage) {
            return Optional.empty();
        }
        Statistics statistics = table.stats();
        return Optional.of(new JoinSide(
                scan.logicalLink().get(),
                statistics.rowCount().isDefined()
                        ? statistics.rowCount().get().toDouble()
                        : Math.max(
                                1,
                                ScanRange.estimateRows(statistics.sizeInBytes().longValue()))));
    }

    /** A filter that went wholly into a scan is on its partitions, which say little of its keys. */
    boolean isFiltered() {
        return plan.exists(node -> node instanceof Filter filter
                && conjuncts(filter)
                        .anyMatch(conjunct -> !(conjunct instanceof IsNotNull)
                                && !conjunct.references()
                                        .exists(column -> column.name().startsWith("__delta_internal"))));
    }

    /**
     * A plan that gives at least the side's rows, with the columns that its keys and reducers read. Empty if the query
     * prunes the side as it runs: that changes the scan that the two plans would share.
     */
    Optional<LogicalPlan> providing(List<Expression> keys, List<JoinFilter> reducers) {
        List<Expression> needed = Stream.concat(
                        keys.stream(), reducers.stream().flatMap(reducer -> reducer.probeKeys().stream()))
                .toList();
        if (plan.exists(node ->
                node.expressions().exists(expression -> expression.exists(part -> part instanceof DynamicPruning)))) {
            return Optional.empty();
        }
        for (LogicalPlan node = plan; ; node = node.children().head()) {
            AttributeSet output = node.outputSet();
            if (!(node instanceof Project)
                    && needed.stream().allMatch(key -> key.references().subsetOf(output))) {
                return Optional.of(withoutSubqueries(node));
            } else if (node.children().isEmpty()) {
                return Optional.empty();
            }
        }
    }

    private static LogicalPlan withoutSubqueries(LogicalPlan node) {
        LogicalPlan below = node.mapChildren(JoinSide::withoutSubqueries);
        return below instanceof Filter filter
                ? conjuncts(filter)
                        .reduce(And::new)
                        .<LogicalPlan>map(condition -> new Filter(condition, filter.child()))
                        .orElse(filter.child())
                : below;
    }

    private static Stream<Expression> conjuncts(Filter filter) {
        return Scala.list(filter.splitConjunctivePredicates(filter.condition())).stream()
                .filter(conjunct -> !conjunct.exists(node -> node instanceof PlanExpression<?>));
    }
}
