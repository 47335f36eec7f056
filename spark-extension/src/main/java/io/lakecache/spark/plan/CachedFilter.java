package io.lakecache.spark.plan;

import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.placement.RangeSummary;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.predicate.FilterHistory;
import io.lakecache.scan.ScanFilter;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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
 * @param settings Hadoop's settings, and over them the session's
 */
public record CachedFilter(ScanFilter filter, List<Expression> conjuncts, Map<String, String> settings) {
    /**
     * Counts a run of the filter. Empty if none of it can be cached, or it has not run often enough.
     *
     * @param columnIds for each of {@code output}, null if it is never cached
     */
    public static Optional<CachedFilter> admit(
            SparkPlan scan,
            ScanSpec spec,
            String table,
            List<? extends Attribute> output,
            List<@Nullable Fingerprint> columnIds) {
        Map<ExprId, Fingerprint> columns = new HashMap<>();
        for (int i = 0; i < columnIds.size(); i++) {
            Fingerprint id = columnIds.get(i);
            if (id != null) {
                columns.put(output.get(i).exprId(), id);
            }
        }
        Fingerprint.Builder id = Fingerprint.of("filter");
        List<Expression> conjuncts = new ArrayList<>();
        for (Expression conjunct : spec.conjuncts()) {
            ExpressionKey.of(conjunct, columns).ifPresent(part -> {
                id.add(part);
                conjuncts.add(conjunct);
            });
        }
        if (conjuncts.isEmpty()) {
            return Optional.empty();
        }
        SparkContext context = scan.session().sparkContext();
        SQLConf session = scan.conf();
        Map<String, String> settings = new HashMap<>();
        context.hadoopConfiguration().forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
        settings.putAll(Scala.map(session.getAllConfs()));
        Fingerprint filter = id.add(SessionKey.of(context, session, settings)).build();

        Admission admission = Settings.admission(session);
        String execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        FilterHistory history = SparkNode.get().cache().history();
        if (spec.warming() != null) {
            history.promote(table, filter, admission);
        } else if (!history.admit(
                table, filter, execution == null ? System.nanoTime() : Long.parseLong(execution), admission)) {
            return Optional.empty();
        }
        return Optional.of(new CachedFilter(
                new ScanFilter(
                        filter,
                        true,
                        true,
                        Settings.isRowCacheEnabled(session),
                        admission.maxSelectivity(),
                        spec.warming()),
                conjuncts,
                settings));
    }

    /** The conjuncts, over rows of these attributes. */
    public List<Expression> bind(List<Attribute> layout) {
        return Scala.list(BindReferences.bindReferences(
                Scala.seq(conjuncts),
                org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Scala.seq(layout))));
    }

    /** Drops and merges tasks by what the executors have reported. Empty if the stock scan will do just as well. */
    public <R> Optional<List<TaskPlanner.Task<R>>> arrange(
            SparkContext context,
            List<List<R>> tasks,
            Function<R, @Nullable ScanRange> ranges,
            TaskPlanner.Layout layout,
            ScanMetrics metrics) {
        NodeCache cache = SparkNode.get().cache();
        Function<R, @Nullable RangeSummary> known = part -> {
            ScanRange range = ranges.apply(part);
            return range == null ? null : cache.planner().find(range, filter);
        };
        if (TaskPlanner.isAllUnselective(tasks, known)) {
            return Optional.empty();
        }
        Counters dropped = cache.counters().child();
        List<TaskPlanner.Task<R>> arranged =
                TaskPlanner.plan(tasks, known, layout, context.defaultParallelism(), dropped);
        metrics.start(context, dropped);
        return Optional.of(arranged);
    }
}
