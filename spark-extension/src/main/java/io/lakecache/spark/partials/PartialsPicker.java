package io.lakecache.spark.partials;

import io.lakecache.config.Admission;
import io.lakecache.filter.Term;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Rewrites;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.RangePicker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.jspecify.annotations.Nullable;

/**
 * Sorts a scan's ranges by what is cached of their partial aggregates. The scan is planned once for the ranges that have
 * nothing cached, and again if others lack only some metrics.
 */
public final class PartialsPicker implements RangePicker {
    /** More ranges than this are aggregated in the stock tasks, since each costs a millisecond or two by itself. */
    private static final int MAX_RANGES = 20_000;

    /** Stock tasks of so many ranges each have small ones, which take longer to aggregate apart than to read. */
    private static final int RANGES_OF_A_CROWDED_TASK = 8;

    private static final int FEW_RANGES = 100;

    /** The conditions, the groups, and each metric with its own condition, all over the scan's output. */
    private final List<Expression> conditions = new ArrayList<>();

    private List<Expression> groups;
    private List<Expression> metrics;

    private List<Fingerprint> metricIds = List.of();
    private @Nullable Pass pass;
    private boolean confirmed;
    private @Nullable Set<Fingerprint> onlyRanges;

    /**
     * @param ranges the id of each task's range; empty for one that is not cached
     * @param cached for each range that is not read, the partials of its metrics, with null for those that are missing
     */
    record Pass(List<Optional<Fingerprint>> ranges, int stockTasks, Map<Fingerprint, List<@Nullable Partial>> cached) {}

    PartialsPicker(HashAggregateExec aggregate) {
        groups = Scala.list(aggregate.groupingExpressions()).stream()
                .map(group -> group instanceof Alias alias ? alias.child() : (Expression) group)
                .toList();
        metrics = Scala.list(aggregate.aggregateExpressions()).stream()
                .map(PartialsPicker::withCondition)
                .toList();
        for (SparkPlan node = aggregate.child();
                node instanceof FilterExec || node instanceof ProjectExec;
                node = node.children().head()) {
            if (node instanceof FilterExec filter) {
                conditions.addAll(Scala.list(filter.splitConjunctivePredicates(filter.condition())));
            } else {
                List<NamedExpression> outputs = Scala.list(((ProjectExec) node).projectList());
                conditions.replaceAll(condition ->
                        Rewrites.inline(List.of(condition), outputs).get(0));
                groups = Rewrites.inline(groups, outputs);
                metrics = Rewrites.inline(metrics, outputs);
            }
        }
    }

    /** Runs {@code planning}, which plans the scan. Empty if the scan will read everything after all. */
    Optional<Pass> during(@Nullable Set<Fingerprint> ranges, Runnable planning) {
        onlyRanges = ranges;
        pass = null;
        confirmed = false;
        planning.run();
        return confirmed ? Optional.ofNullable(pass) : Optional.empty();
    }

    /** Leaves out of the key the conditions that every row of the scan meets. */
    void ignore(Predicate<Expression> condition) {
        conditions.removeIf(condition);
    }

    /** Has the next planning read everything. */
    void standDown() {
        metrics = List.of();
    }

    List<Fingerprint> metricIds() {
        return metricIds;
    }

    @Override
    public boolean prepare(Terms terms) {
        List<Fingerprint> conditionIds = conditions.stream()
                .flatMap(condition -> terms.of(condition).stream())
                .map(Term::id)
                .toList();
        List<Fingerprint> groupIds =
                groups.stream().flatMap(group -> terms.id(group).stream()).toList();
        Fingerprint.Builder source = Fingerprint.of("groups").addUnordered(conditionIds);
        groupIds.forEach(source::add);
        Fingerprint sourceId = source.build();
        metricIds = metrics.stream()
                .flatMap(metric -> terms.id(metric).stream())
                .map(metric ->
                        Fingerprint.of("metric").add(sourceId).add(metric).build())
                .toList();
        return !metrics.isEmpty()
                && conditionIds.size() == conditions.size()
                && groupIds.size() == groups.size()
                && metricIds.size() == metrics.size();
    }

    @Override
    public <R> List<List<R>> pick(List<List<R>> stockTasks, Function<R, @Nullable Fingerprint> contents) {
        List<R> all = stockTasks.stream().flatMap(List::stream).toList();
        List<Optional<Fingerprint>> ids = all.stream()
                .map(range -> Optional.ofNullable(contents.apply(range)))
                .toList();
        // A table may list one file twice, and then counts its rows twice.
        if (all.size() > MAX_RANGES
                || (all.size() > Math.max(FEW_RANGES, RANGES_OF_A_CROWDED_TASK * stockTasks.size()) && !hasRunBefore())
                || ids.stream().flatMap(Optional::stream).distinct().count()
                        < ids.stream().filter(Optional::isPresent).count()) {
            return stockTasks;
        }
        Pass picked = new Pass(new ArrayList<>(), stockTasks.size(), new HashMap<>());
        List<List<R>> tasks = new ArrayList<>();
        for (int range = 0; range < all.size(); range++) {
            Optional<Fingerprint> id = ids.get(range);
            if (onlyRanges != null
                    ? id.filter(onlyRanges::contains).isPresent()
                    : id.filter(known -> lookUp(known, picked)).isEmpty()) {
                picked.ranges().add(id);
                tasks.add(List.of(all.get(range)));
            }
        }
        pass = picked;
        return tasks;
    }

    @Override
    public void confirm() {
        confirmed = true;
    }

    /** These metrics under these conditions, on any table with such columns. */
    private boolean hasRunBefore() {
        return SparkNode.get()
                .cache()
                .history()
                .admit(
                        "partials",
                        Fingerprint.of("metrics").addUnordered(metricIds).build(),
                        System.nanoTime(),
                        Admission.DEFAULT);
    }

    /** Returns whether any metric of the range is cached. */
    private boolean lookUp(Fingerprint range, Pass picked) {
        List<@Nullable Partial> partials = new ArrayList<>();
        metricIds.forEach(metric ->
                partials.add(SparkNode.get().cache().results().findPartial(Partial.key(range, metric), Partial.class)));
        boolean any = partials.stream().anyMatch(Objects::nonNull);
        if (any) {
            picked.cached().put(range, partials);
        }
        return any;
    }

    /** One expression that holds both, for the key alone. */
    private static Expression withCondition(AggregateExpression metric) {
        return metric.filter().isEmpty()
                ? metric.aggregateFunction()
                : new If(metric.filter().get(), metric.aggregateFunction(), metric.aggregateFunction());
    }
}
