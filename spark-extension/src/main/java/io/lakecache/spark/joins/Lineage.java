package io.lakecache.spark.joins;

import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Rewrites;
import io.lakecache.spark.node.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftSingle$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Where a join's keys come from: a leaf whose rows matter to the join only through rows that carry these keys.
 *
 * @param keys over the leaf's output
 * @param reachable whether the leaf's scan may drop rows for the join: nothing between them is shared or has already run
 */
record Lineage(SparkPlan leaf, List<Expression> keys, boolean reachable) {
    /** Empty if the keys come from several leaves, or pass an operator for which one row's absence changes other rows. */
    static Optional<Lineage> trace(SparkPlan node, List<Expression> keys, Predicate<Exchange> isShared) {
        if (node instanceof QueryStageExec stage) {
            return trace(stage.plan(), keys, isShared).map(Lineage::unreachable);
        } else if (node.children().isEmpty()) {
            return provides(node, keys) ? Optional.of(new Lineage(node, keys, true)) : Optional.empty();
        } else if (node instanceof BaseJoinExec join) {
            JoinType type = join.joinType();
            boolean left =
                    provides(join.left(), keys) && !(type instanceof RightOuter$) && !(type instanceof FullOuter$);
            boolean right = provides(join.right(), keys) && (type instanceof InnerLike || type instanceof RightOuter$);
            return left == right || type instanceof LeftSingle$
                    ? Optional.empty()
                    : trace(left ? join.left() : join.right(), keys, isShared);
        }
        SparkPlan child = node.children().head();
        if (node instanceof Exchange exchange) {
            // A broadcast is small, and partition pruning reuses it.
            return isShared.test(exchange)
                    ? Optional.empty()
                    : trace(child, keys, isShared)
                            .map(found -> exchange instanceof BroadcastExchangeLike ? found.unreachable() : found);
        } else if (node instanceof ProjectExec project) {
            return trace(child, Rewrites.inline(keys, Scala.list(project.projectList())), isShared);
        } else if (node instanceof BaseAggregateExec aggregate) {
            List<Expression> grouped = Rewrites.inline(keys, Scala.list(aggregate.resultExpressions()));
            List<NamedExpression> groups = Scala.list(aggregate.groupingExpressions());
            return attributes(grouped)
                            .allMatch(column -> Terms.hasPlainEquality(column.dataType())
                                    && groups.stream()
                                            .anyMatch(group -> group.exprId().equals(column.exprId())))
                    ? trace(child, Rewrites.inline(grouped, groups), isShared)
                    : Optional.empty();
        }
        return passesRowsOn(node) ? trace(child, keys, isShared) : Optional.empty();
    }

    private Lineage unreachable() {
        return new Lineage(leaf, keys, false);
    }

    private static boolean passesRowsOn(SparkPlan node) {
        return node instanceof FilterExec
                || node instanceof SortExec
                || node instanceof ColumnarToRowExec
                || node instanceof InputAdapter
                || node instanceof WholeStageCodegenExec
                || node instanceof AQEShuffleReadExec
                || node instanceof PassesRows;
    }

    private static boolean provides(SparkPlan node, List<Expression> keys) {
        return keys.stream()
                .allMatch(key -> key.references().nonEmpty() && key.references().subsetOf(node.outputSet()));
    }

    private static Stream<Attribute> attributes(List<Expression> keys) {
        return keys.stream().flatMap(key -> Scala.list(key.references().toSeq()).stream());
    }
}
