package io.lakecache.spark.partials;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.plan.LakecacheScanExec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Gives the cached partial aggregates of a scan's ranges, and has its child compute the rest. */
public final class LakecachePartialsExec extends SparkPlan {
    private static final long serialVersionUID = 1;
    private static final int CACHED_ROWS_PER_TASK = 50_000;

    private final SparkPlan child;
    private final transient PartialsPicker picker;

    /** Public because Spark copies plan nodes by reflection. */
    public LakecachePartialsExec(SparkPlan child, PartialsPicker picker) {
        this.child = child;
        this.picker = picker;
    }

    private record Planned(RDD<InternalRow> rows, Optional<PartialsPicker.Pass> pass) {}

    @Override
    public RDD<InternalRow> doExecute() {
        HashAggregateExec aggregate =
                (HashAggregateExec) (child instanceof WholeStageCodegenExec stage ? stage.child() : child);
        Metrics layout = Metrics.of(aggregate);
        Planned whole = plan(child, null);
        if (whole.pass().isEmpty()) {
            return whole.rows();
        }
        Map<Fingerprint, List<@Nullable Partial>> cached = whole.pass().get().cached();
        Set<Fingerprint> lacking = cached.keySet().stream()
                .filter(range -> requireNonNull(cached.get(range)).contains(null))
                .collect(Collectors.toSet());
        List<Integer> missing = layout.all().stream()
                .filter(metric -> cached.values().stream().anyMatch(partials -> partials.get(metric) == null))
                .toList();
        JavaRDD<InternalRow> rows = record(whole, layout, layout.all());
        if (!missing.isEmpty()) {
            HashAggregateExec narrowed = Metrics.narrow(aggregate, missing);
            Planned rest = plan(
                    unexecuted(
                            child instanceof WholeStageCodegenExec stage
                                    ? new WholeStageCodegenExec(narrowed, stage.codegenStageId())
                                    : narrowed),
                    lacking);
            // A listed file may have changed between the two plannings.
            if (rest.pass()
                    .filter(pass -> pass.ranges().size() == lacking.size())
                    .isEmpty()) {
                picker.standDown();
                return unexecuted(child).execute();
            }
            rows = rows.union(record(rest, layout, missing));
        }
        List<InternalRow> served = new ArrayList<>();
        for (int metric : layout.all()) {
            UnsafeProjection widen = layout.convert(List.of(metric), layout.all());
            cached.forEach((range, partials) -> {
                if (!(lacking.contains(range) && missing.contains(metric))) {
                    requireNonNull(partials.get(metric))
                            .rows()
                            .forEach(row -> served.add(widen.apply(row).copy()));
                }
            });
        }
        return (served.isEmpty()
                        ? rows
                        : rows.union(new JavaSparkContext(sparkContext())
                                .parallelize(served, 1 + served.size() / CACHED_ROWS_PER_TASK)))
                .rdd();
    }

    /** A node keeps the RDD of its first execution, so planning again takes new nodes above the stock scan. */
    private static SparkPlan unexecuted(SparkPlan node) {
        SparkPlan below = node.children().head();
        return node.withNewChildrenInternal(
                Scala.seq(List.of(node instanceof LakecacheScanExec ? below : unexecuted(below)))
                        .toIndexedSeq());
    }

    private Planned plan(SparkPlan aggregation, @Nullable Set<Fingerprint> ranges) {
        List<RDD<InternalRow>> rows = new ArrayList<>();
        Optional<PartialsPicker.Pass> pass = picker.during(ranges, () -> rows.add(aggregation.execute()));
        return new Planned(rows.get(0), pass);
    }

    /** Small ranges share a task again, in which they are aggregated one after another. */
    private JavaRDD<InternalRow> record(Planned planned, Metrics layout, List<Integer> computed) {
        PartialsPicker.Pass pass = planned.pass().orElseThrow();
        List<@Nullable Fingerprint> ranges = new ArrayList<>();
        pass.ranges().forEach(range -> ranges.add(range.orElse(null)));
        JavaRDD<InternalRow> rows = planned.rows()
                .toJavaRDD()
                .mapPartitionsWithIndex(
                        new Recorder(layout, computed, picker.metricIds(), ranges, PartialReports.of(sparkContext())),
                        false);
        int tasks = Math.max(pass.stockTasks(), sparkContext().defaultParallelism());
        return ranges.size() > 2 * tasks ? rows.coalesce(tasks) : rows;
    }

    @Override
    public Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public SparkPlan doCanonicalize() {
        return child.canonicalized();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new LakecachePartialsExec(children.head(), picker);
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(picker));
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof LakecachePartialsExec;
    }
}
