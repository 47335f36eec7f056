package io.lakecache.spark.partials;

import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.LakecacheScanExec;
import io.lakecache.spark.plan.ScanPlanner;
import io.lakecache.spark.plan.ScanSpec;
import io.lakecache.spark.scans.Scans;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** Finds the partial aggregations that read one table through filters and projections, and feed a shuffle. */
public final class PartialsRule extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        boolean enabled = Settings.isResultCacheEnabled(plan.conf())
                && SparkNode.get().cache().results().settings().enabled()
                && !Scans.isStreaming(plan.session().sparkContext());
        try {
            return enabled ? rewrite(plan) : plan;
        } catch (RuntimeException | StackOverflowError e) {
            log().info("An aggregate runs without its cached parts", e);
            return plan;
        }
    }

    private static SparkPlan rewrite(SparkPlan node) {
        if (node instanceof ShuffleExchangeLike
                && node.children().head() instanceof HashAggregateExec aggregate
                && Metrics.supports(aggregate)) {
            PartialsPicker picker = new PartialsPicker(aggregate);
            Optional<SparkPlan> picked = withPicker(aggregate.child(), picker);
            if (picked.isPresent()) {
                return node.withNewChildren(Scala.seq(List.of(new LakecachePartialsExec(
                        aggregate.withNewChildren(Scala.seq(List.of(picked.get()))), picker))));
            }
        }
        return node.mapChildren(PartialsRule::rewrite);
    }

    /** A join's filter drops rows that the aggregate of another query would count. */
    private static Optional<SparkPlan> withPicker(SparkPlan node, PartialsPicker picker) {
        if (node instanceof ProjectExec || node instanceof FilterExec) {
            return node.expressions().forall(Expression::deterministic)
                    ? withPicker(node.children().head(), picker)
                            .map(child -> node.withNewChildren(Scala.seq(List.of(child))))
                    : Optional.empty();
        }
        ScanSpec spec = node instanceof LakecacheScanExec ours ? ours.spec() : ScanSpec.UNFILTERED;
        SparkPlan scan = node instanceof LakecacheScanExec ? node.children().head() : node;
        Optional<ScanPlanner> planner =
                spec.allowed() && spec.joins().isEmpty() ? Scans.planner(scan, spec) : Optional.empty();
        planner.ifPresent(found -> picker.ignore(found::isDeleteFilter));
        return planner.map(found -> new LakecacheScanExec(scan, spec.withPicker(picker), Scans::planner));
    }
}
