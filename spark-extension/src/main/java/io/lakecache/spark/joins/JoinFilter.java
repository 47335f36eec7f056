package io.lakecache.spark.joins;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Scala;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.catalyst.plans.QueryPlan$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.collection.immutable.Seq;

/**
 * A scan's rows matter only if their keys are among those of another table's rows.
 *
 * @param probeKeys over the scan's output
 * @param reducers the filters that other joins put on {@code build}
 * @param buildRows an estimate for its whole table
 * @param versions identifies the rows of a leaf of {@code build}, at their version or regardless of it
 */
public record JoinFilter(
        List<Expression> probeKeys,
        LogicalPlan build,
        List<Expression> buildKeys,
        List<JoinFilter> reducers,
        double buildRows,
        BiFunction<LogicalPlan, Boolean, Optional<Fingerprint>> versions) {
    /** Equal for the filters of one query that keep the same rows of scans with this output. */
    Object canonical(Seq<Attribute> output) {
        return List.of(
                QueryPlan$.MODULE$.normalizeExpressions(
                        hash(probeKeys),
                        org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(output)),
                project(buildKeys, build).canonicalized(),
                reducers.stream()
                        .map(reducer -> reducer.canonical(build.output()))
                        .collect(Collectors.toSet()));
    }

    /** Keys are compared by hash, so that a collision only keeps a row too many. A null has a hash too. */
    static Expression hash(List<Expression> keys) {
        return new XxHash64(Scala.seq(keys));
    }

    static LogicalPlan project(List<Expression> keys, LogicalPlan rows) {
        return select(List.of(hash(keys)), rows);
    }

    static LogicalPlan select(List<Expression> columns, LogicalPlan rows) {
        return new Project(
                Scala.seq(columns.stream()
                        .<NamedExpression>map(column -> new Alias(
                                column,
                                "key",
                                NamedExpression.newExprId(),
                                Scala.seq(List.of()),
                                scala.Option.empty(),
                                Scala.seq(List.of())))
                        .toList()),
                rows);
    }

    /** Leaves the literals out of plans and logs. */
    @Override
    public String toString() {
        return "join filter";
    }
}
