package io.lakecache.spark.plan;

import io.lakecache.metrics.Refusals;
import io.lakecache.spark.joins.CanonicalJoins;
import io.lakecache.spark.joins.PassesRows;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.read.ScanMetrics;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Stands directly above a stock scan, which stays in the plan for Spark's rules and tools. It either runs that scan, or
 * reads the same ranges through the caches.
 */
public final class LakecacheScanExec extends SparkPlan implements PassesRows {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(LakecacheScanExec.class);

    /** Finds the planner for a stock scan, which Spark's rules may since have replaced. */
    public interface Planners {
        Optional<ScanPlanner> of(SparkPlan scan, ScanSpec spec);
    }

    private final SparkPlan scan;
    private final transient ScanSpec spec;
    private final transient Planners planners;
    private final ScanMetrics cacheMetrics;

    /** Public because Spark copies plan nodes by reflection. */
    public LakecacheScanExec(SparkPlan scan, ScanSpec spec, Planners planners) {
        this.scan = scan;
        this.spec = spec;
        this.planners = planners;
        this.cacheMetrics = new ScanMetrics(
                scan, planners.of(scan, spec).map(ScanPlanner::table).orElse(""), spec.conjuncts());
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return run(scan::execute).rdd();
    }

    @Override
    public RDD<ColumnarBatch> doExecuteColumnar() {
        return run(scan::executeColumnar).rdd();
    }

    public ScanSpec spec() {
        return spec;
    }

    /** {@code cached} is false if these are the stock scan's tasks. */
    public record Tasks<T>(RDD<T> rdd, boolean cached) {}

    /** For a warm-up, which runs them by itself. */
    public Tasks<?> tasks() {
        return supportsColumnar() ? run(scan::executeColumnar) : run(scan::execute);
    }

    // A planner's RDD gives what the stock scan's does.
    @SuppressWarnings("unchecked")
    private <T> Tasks<T> run(Supplier<RDD<T>> stock) {
        if (!spec.allowed()) {
            return new Tasks<>(new UncachedRDD<>(stock.get()), false);
        }
        scan.waitForSubqueries();
        Optional<ScanPlanner> planner = planners.of(scan, spec);
        Optional<ScanPlanner.Planned> cached = planner.flatMap(this::plan);
        if (cached.isPresent() && spec.picker() != null) {
            spec.picker().confirm();
        }
        RDD<T> rdd = cached.isPresent() ? (RDD<T>) cached.get().rdd() : stock.get();
        return new Tasks<>(
                planner.isEmpty() || sparkContext().isLocal()
                        ? rdd
                        : new PlacedRDD<>(
                                rdd,
                                planner.get(),
                                cached.map(ScanPlanner.Planned::holders).orElse(List.of())),
                cached.isPresent());
    }

    /** Whatever goes wrong here leaves the work to the stock scan, whose errors are the ones to report. */
    private Optional<ScanPlanner.Planned> plan(ScanPlanner planner) {
        try {
            return !spec.isFiltered() ? Optional.empty() : planner.plan(spec, cacheMetrics);
        } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
            LOG.info("A scan of {} runs uncached", planner.table(), e);
            spec.notes(scan).refuse(Refusals.failure(e));
            return Optional.empty();
        }
    }

    @Override
    public boolean supportsColumnar() {
        return scan.supportsColumnar();
    }

    /** Cached batches hold other classes of vector than the stock reader's. */
    @Override
    public Option<Seq<String>> vectorTypes() {
        return !spec.isFiltered() ? scan.vectorTypes() : Option.empty();
    }

    @Override
    public Seq<Attribute> output() {
        return scan.output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return scan.outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return scan.outputOrdering();
    }

    /** Exchanges and subqueries are reused as they would be without us, unless different joins thin them out. */
    @Override
    public SparkPlan doCanonicalize() {
        return spec.joins().isEmpty() ? scan.canonicalized() : CanonicalJoins.above(scan, spec.joins());
    }

    @Override
    public Map<String, SQLMetric> metrics() {
        return Scala.immutable(cacheMetrics.byName());
    }

    @Override
    public String argString(int maxFields) {
        return !spec.allowed()
                ? "denied by a cache rule"
                : !spec.isFiltered() ? "block cache only" : cacheMetrics.describeLastRun();
    }

    @Override
    public Seq<SparkPlan> children() {
        return Scala.seq(List.of(scan));
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new LakecacheScanExec(children.head(), spec, planners);
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(spec, planners));
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(scan).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof LakecacheScanExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LakecacheScanExec node && scan.equals(node.scan) && isPicked() == node.isPicked();
    }

    private boolean isPicked() {
        return spec != null && spec.picker() != null;
    }

    @Override
    public int hashCode() {
        return scan.hashCode();
    }
}
