package io.lakecache.spark;

import com.google.common.base.Suppliers;
import io.lakecache.config.KeyIndex;
import io.lakecache.metrics.Refusals;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.spark.joins.JoinFilter;
import io.lakecache.spark.joins.JoinGraph;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.plan.FilterChain;
import io.lakecache.spark.plan.FilterNotes;
import io.lakecache.spark.plan.LakecacheScanExec;
import io.lakecache.spark.plan.ScanSpec;
import io.lakecache.spark.scans.Scans;
import io.lakecache.spark.scans.TableVersions;
import io.lakecache.spark.warmup.SparkWarmups;
import io.lakecache.warmup.WarmupService;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.plans.logical.MergeRows;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.DeserializeToObjectExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.jspecify.annotations.Nullable;

/** Puts our node above each scan that we recognise. The filters above it stay. */
final class ScanRule extends Rule<SparkPlan> {

    @Override
    public SparkPlan apply(SparkPlan plan) {
        SparkContext context = plan.session().sparkContext();
        boolean learn = Settings.isPredicateCacheEnabled(plan.conf());
        boolean useIndexes = Settings.isKeyIndexEnabled(plan.conf());
        boolean placeTasks = Settings.isBlockCacheEnabled(plan.conf()) && !context.isLocal();
        if (Scans.isStreaming(context)) {
            return plan;
        }
        TaskPlanner.Layout layout =
                plan.exists(ScanRule::dependsOnTasks) ? TaskPlanner.Layout.FIXED : TaskPlanner.Layout.FREE;
        WarmupService rules = SparkWarmups.of(context).service();
        Function<SparkPlan, List<JoinFilter>> joins = joinFilters(plan);
        boolean rowsIndependent = layout == TaskPlanner.Layout.FREE
                || !plan.exists(node -> dependsOnTasks(node) && !numbersMergedRows(node));
        return rewrite(plan, new ArrayDeque<>(), (scan, above) -> {
            FilterNotes notes = new FilterNotes(context, Scans.noteTable(scan).orElse(null));
            if (!Scans.table(scan).map(rules::allows).orElse(true)) {
                notes.refuse(Refusals.DENIED);
                return ScanSpec.DENIED;
            }
            KeyIndex index =
                    useIndexes ? Scans.table(scan).flatMap(rules::keyIndex).orElse(null) : null;
            boolean useFilters = learn || index != null;
            List<Expression> conjuncts =
                    useFilters ? FilterChain.conjuncts(above, () -> notes.refuse(Refusals.CONDITION)) : List.of();
            ScanSpec spec = new ScanSpec(
                    conjuncts,
                    useFilters && rowsIndependent ? joins.apply(scan) : List.of(),
                    layout,
                    true,
                    null,
                    null,
                    index,
                    notes.table());
            boolean planned = (spec.isFiltered() || placeTasks)
                    && Scans.planner(scan, spec).isPresent();
            if (spec.isFiltered() && !planned) {
                notes.refuse(Refusals.KIND_OF_SCAN);
            }
            return planned ? spec : null;
        });
    }

    /** The graph is made for the first scan that asks: in most stages of an adaptive plan, none does. */
    private Function<SparkPlan, List<JoinFilter>> joinFilters(SparkPlan plan) {
        Supplier<JoinGraph> graph = Suppliers.memoize(() -> new JoinGraph(plan, TableVersions::of));
        return scan -> {
            try {
                return graph.get().filters(scan);
            } catch (RuntimeException | StackOverflowError e) {
                log().info("A scan runs without join filters", e);
                return List.of();
            }
        };
    }

    /** {@code above} holds the plan's ancestors, nearest first. */
    private static SparkPlan rewrite(
            SparkPlan plan, Deque<SparkPlan> above, BiFunction<SparkPlan, Deque<SparkPlan>, @Nullable ScanSpec> specs) {
        if (plan instanceof LakecacheScanExec) {
            return plan;
        }
        if (plan.children().nonEmpty()) {
            above.push(plan);
            List<SparkPlan> children = Scala.list(plan.children()).stream()
                    .map(child -> rewrite(child, above, specs))
                    .toList();
            above.pop();
            return plan.withNewChildren(Scala.seq(children));
        }
        ScanSpec spec = specs.apply(plan, above);
        return spec == null ? plan : new LakecacheScanExec(plan, spec, Scans::planner);
    }

    /** MERGE numbers its target's rows only to notice one that two rows of the source match. */
    private static boolean numbersMergedRows(SparkPlan node) {
        return node instanceof ProjectExec project
                && project.projectList()
                        .forall(output -> ((Expression) output).deterministic()
                                || (output instanceof Alias alias
                                        && alias.name().equals(MergeRows.ROW_ID())
                                        && alias.child() instanceof MonotonicallyIncreasingID));
    }

    /** Seeded samples, row numbers and users' code per partition give other answers when the tasks change. */
    private static boolean dependsOnTasks(SparkPlan node) {
        return node instanceof SampleExec
                || node instanceof DeserializeToObjectExec
                || node.getClass().getName().contains(".python.MapIn")
                || (node instanceof ShuffleExchangeLike && node.outputPartitioning() instanceof RoundRobinPartitioning)
                || node.expressions().exists(expression -> !expression.deterministic());
    }
}
