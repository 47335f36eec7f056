package io.lakecache.spark.plan;

import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.filter.FilterIds;
import io.lakecache.filter.FilterPlan;
import io.lakecache.filter.FilterPlanner;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.placement.RangeSummary;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.scan.ScanFilter;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.joins.JoinKeys;
import io.lakecache.spark.keys.SessionKey;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.scans.TableVersions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The part of a scan's filter that the caches work with, once it has run often enough.
 *
 * @param conjuncts those of the filter to learn
 * @param scope the settings that can change what a reader returns
 * @param settings Hadoop's settings, and over them the session's
 */
public record CachedFilter(
        ScanFilter filter,
        List<Expression> conjuncts,
        Fingerprint scope,
        Terms terms,
        Map<String, String> settings,
        @Nullable RangePicker picker) {
    /**
     * Counts a run of the filter. Empty if none of it can be cached, or it has not run often enough.
     *
     * @param columnIds for each of {@code output}, null if it is never cached
     * @param wholeOnly the reader must be given the whole filter, or it may fail where the stock one does not
     */
    public static Optional<CachedFilter> admit(
            SparkPlan scan,
            ScanSpec spec,
            String table,
            List<? extends Attribute> output,
            List<@Nullable Fingerprint> columnIds,
            boolean wholeOnly) {
        Map<ExprId, Fingerprint> columns = new HashMap<>();
        for (int i = 0; i < columnIds.size(); i++) {
            Fingerprint id = columnIds.get(i);
            if (id != null) {
                columns.put(output.get(i).exprId(), id);
            }
        }
        SparkContext context = scan.session().sparkContext();
        SQLConf session = scan.conf();
        Map<String, String> settings = SessionKey.settings(context, session);
        Fingerprint scope = SessionKey.of(context, session, settings);
        Terms terms = new Terms(columns);
        ScanConjuncts conjuncts =
                new ScanConjuncts(spec, terms, new JoinKeys(scan.session(), scope, TableVersions::of));
        if (!wholeOnly) {
            conjuncts.dropInferredNullChecks();
        }
        boolean picking = spec.picker() != null && spec.picker().prepare(terms);
        if (conjuncts.terms().isEmpty() && !picking) {
            return Optional.empty();
        }

        Admission admission = Settings.admission(session);
        String execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        FilterPlanner planner = SparkNode.get().cache().filters();
        FilterPlanner.Scan run = new FilterPlanner.Scan(
                table, scope, conjuncts.terms(), execution == null ? System.nanoTime() : Long.parseLong(execution));
        FilterPlan plan = run.conjuncts().isEmpty()
                ? new FilterPlan(scope, Set.of(), true, List.of())
                : spec.warming() != null
                        ? planner.promote(run, admission)
                        : wholeOnly ? planner.planAlone(run, admission) : planner.plan(run, admission);
        FilterIds ids = plan.ids(conjuncts::currentId);
        return ids.isEmpty() && !picking
                ? Optional.empty()
                : Optional.of(new CachedFilter(
                        new ScanFilter(
                                ids,
                                true,
                                Settings.isRowCacheEnabled(session),
                                admission.maxSelectivity(),
                                spec.warming()),
                        conjuncts.expressions(plan.target()),
                        scope,
                        terms,
                        settings,
                        picking ? spec.picker() : null));
    }

    /** The conjuncts, over rows of these attributes. */
    public List<Expression> bind(List<Attribute> layout) {
        return Scala.list(BindReferences.bindReferences(
                Scala.seq(conjuncts),
                org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Scala.seq(layout))));
    }

    /** Whether some range may have to be read without the caches. */
    public <R> boolean mayMiss(List<List<R>> tasks, Function<R, @Nullable ScanRange> ranges) {
        return tasks.stream()
                .flatMap(List::stream)
                .map(known(ranges))
                .anyMatch(summary -> summary == null || summary.isUnselective());
    }

    /** Identifies the live rows of a range, as this reader may see them. */
    private static @Nullable Fingerprint contentId(
            @Nullable ScanRange range, @Nullable Fingerprint deletes, Fingerprint reader) {
        return range == null
                ? null
                : range.key(Fingerprint.of("live rows")
                        .add(reader)
                        .addUnordered(Stream.ofNullable(deletes).toList())
                        .build());
    }

    private <R> Function<R, @Nullable RangeSummary> known(Function<R, @Nullable ScanRange> ranges) {
        Function<ScanRange, @Nullable RangeSummary> summaries =
                SparkNode.get().cache().planner().summaries(filter.ids());
        return part -> {
            ScanRange range = ranges.apply(part);
            return range == null ? null : summaries.apply(range);
        };
    }

    /**
     * Drops and merges tasks by what the executors have reported. Empty if the stock scan will do just as well.
     *
     * @param reader the credentials with which the ranges are read
     */
    public <R> Optional<List<TaskPlanner.Task<R>>> arrange(
            SparkContext context,
            List<List<R>> tasks,
            Function<R, @Nullable ScanRange> ranges,
            Function<R, @Nullable Fingerprint> deletes,
            Fingerprint reader,
            TaskPlanner.Layout layout,
            ScanMetrics metrics) {
        NodeCache cache = SparkNode.get().cache();
        Function<R, @Nullable RangeSummary> known = known(ranges);
        if (picker == null && TaskPlanner.isAllUnselective(tasks, known)) {
            return Optional.empty();
        }
        Counters dropped = cache.counters().child();
        List<TaskPlanner.Task<R>> arranged = picker == null
                ? TaskPlanner.plan(tasks, known, layout, context.defaultParallelism(), dropped)
                : TaskPlanner.plan(
                        picker.pick(tasks, part -> contentId(ranges.apply(part), deletes.apply(part), reader)),
                        known,
                        TaskPlanner.Layout.FIXED,
                        0,
                        dropped);
        metrics.start(context, dropped);
        return Optional.of(arranged);
    }
}
