package io.lakecache.spark.partials;

import io.lakecache.spark.node.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.types.DataType;

/**
 * The rows of a partial aggregation: its groups, then each metric's buffer. A metric's initial buffer changes nothing when
 * it is merged, so rows that hold only some of the metrics can be widened with those, and need not be joined.
 */
record Metrics(List<DataType> groups, List<List<Expression>> initialBuffers) implements Serializable {
    static boolean supports(HashAggregateExec aggregate) {
        List<AggregateExpression> metrics = Scala.list(aggregate.aggregateExpressions());
        return !metrics.isEmpty()
                && metrics.stream()
                        .allMatch(metric -> metric.mode() instanceof Partial$
                                && !metric.isDistinct()
                                && Set.of(Count.class, Sum.class, Min.class, Max.class, Average.class)
                                        .contains(metric.aggregateFunction().getClass()))
                && aggregate.output().size()
                        == aggregate.groupingExpressions().size()
                                + metrics.stream()
                                        .mapToInt(metric -> metric.aggregateFunction()
                                                .aggBufferAttributes()
                                                .size())
                                        .sum();
    }

    static Metrics of(HashAggregateExec aggregate) {
        return new Metrics(
                Scala.list(aggregate.groupingExpressions()).stream()
                        .map(group -> group.toAttribute().dataType())
                        .toList(),
                Scala.list(aggregate.aggregateExpressions()).stream()
                        .map(metric -> Scala.list(((DeclarativeAggregate) metric.aggregateFunction()).initialValues()))
                        .toList());
    }

    List<Integer> all() {
        return IntStream.range(0, initialBuffers.size()).boxed().toList();
    }

    /** Turns rows that hold the metrics {@code from} into rows that hold the metrics {@code to}. */
    UnsafeProjection convert(List<Integer> from, List<Integer> to) {
        List<Expression> columns = new ArrayList<>();
        groups.forEach(type -> columns.add(new BoundReference(columns.size(), type, true)));
        for (int metric : to) {
            int ordinal = groups.size()
                    + from.stream()
                            .takeWhile(other -> other != metric)
                            .mapToInt(other -> initialBuffers.get(other).size())
                            .sum();
            for (Expression initial : initialBuffers.get(metric)) {
                columns.add(from.contains(metric) ? new BoundReference(ordinal++, initial.dataType(), true) : initial);
            }
        }
        return UnsafeProjection.create(Scala.seq(columns));
    }

    /** The same aggregation, of some of its metrics. */
    static HashAggregateExec narrow(HashAggregateExec aggregate, List<Integer> metrics) {
        List<AggregateExpression> kept =
                metrics.stream().map(aggregate.aggregateExpressions()::apply).toList();
        List<NamedExpression> results = new ArrayList<>(Scala.list(aggregate.resultExpressions())
                .subList(0, aggregate.groupingExpressions().size()));
        List<Attribute> buffers = new ArrayList<>();
        for (AggregateExpression metric : kept) {
            results.addAll(Scala.list(metric.aggregateFunction().inputAggBufferAttributes()));
            buffers.addAll(Scala.list(metric.aggregateFunction().aggBufferAttributes()));
        }
        return new HashAggregateExec(
                aggregate.requiredChildDistributionExpressions(),
                aggregate.isStreaming(),
                aggregate.numShufflePartitions(),
                aggregate.groupingExpressions(),
                Scala.seq(kept),
                Scala.seq(buffers),
                aggregate.initialInputBufferOffset(),
                Scala.seq(results),
                aggregate.child());
    }
}
