package io.lakecache.spark.plan;

import io.lakecache.config.Admission;
import io.lakecache.filter.FilterIds;
import io.lakecache.filter.FilterPlan;
import io.lakecache.filter.FilterPlanner;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Refusals;
import io.lakecache.scan.ScanFilter;
import io.lakecache.spark.joins.JoinKeys;
import io.lakecache.spark.keys.SessionKey;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.read.ScanKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * What the caches work with in one scan: the part of its filter that has run often enough, and what else may serve it.
 *
 * @param conjuncts those of the filter to learn
 * @param scope the settings that can change what a reader returns
 * @param settings Hadoop's settings, and over them the session's
 * @param picker null unless partial aggregates are cached above the scan
 * @param key null unless the scan builds a key index, or asks it for keys
 * @param number in the driver's log of filters
 */
public record CachedFilter(
        ScanFilter filter,
        List<Expression> conjuncts,
        Fingerprint scope,
        Terms terms,
        Map<String, String> settings,
        @Nullable RangePicker picker,
        @Nullable ScanKey key,
        FilterNotes notes,
        long number) {
    /**
     * Counts a run of the filter. Empty if the caches have nothing for the scan.
     *
     * @param columnIds for each of {@code output}, null if it is never cached
     * @param wholeOnly the reader must be given the whole filter, or it may fail where the stock one does not
     * @param stockTasks counted as misses if the caches have nothing
     */
    public static Optional<CachedFilter> admit(
            SparkPlan scan,
            ScanSpec spec,
            String table,
            List<? extends Attribute> output,
            List<@Nullable Fingerprint> columnIds,
            boolean wholeOnly,
            IntSupplier stockTasks) {
        SQLConf session = scan.conf();
        Map<String, String> settings = SessionKey.settings(scan.sparkContext(), session);
        Fingerprint scope = SessionKey.of(scan.sparkContext(), session, settings);
        Terms terms = Terms.over(output, columnIds);
        JoinKeys joinKeys = new JoinKeys(scan.session(), scope);
        ScanConjuncts conjuncts = new ScanConjuncts(spec, terms, joinKeys);
        if (!wholeOnly) {
            conjuncts.dropInferredNullChecks();
        }
        Admission admission = Settings.admission(session);
        FilterNotes notes = spec.notes(scan);
        if (conjuncts.hasLeftOut()) {
            notes.refuse(Refusals.CONDITION);
        }
        FilterPlanner.Scan run = new FilterPlanner.Scan(table, scope, conjuncts.terms(), queryId(scan.sparkContext()));
        boolean planned = !conjuncts.terms().isEmpty() && Settings.isPredicateCacheEnabled(session);
        FilterPlan plan = planned ? plan(run, spec, admission, wholeOnly) : FilterPlan.none(scope);
        long number = planned ? notes.log(run, conjuncts, terms, admission) : 0;
        FilterIds ids = plan.ids(conjuncts::currentId);
        RangePicker picker = spec.picker() != null && spec.picker().prepare(terms) ? spec.picker() : null;
        ScanKey key =
                IndexLookup.of(spec, output, terms, conjuncts.terms(), joinKeys).orElse(null);
        ScanFilter filter = new ScanFilter(
                ids, true, Settings.isRowCacheEnabled(session), admission.maxSelectivity(), spec.warming());
        if (ids.isEmpty() && picker == null && key == null) {
            notes.countStock(number, Counter.PREDICATE_MISSES, planned ? stockTasks.getAsInt() : 0);
            return Optional.empty();
        }
        return Optional.of(new CachedFilter(
                filter, conjuncts.expressions(plan.target()), scope, terms, settings, picker, key, notes, number));
    }

    /** The conjuncts, over rows of these attributes. */
    public List<Expression> bind(List<Attribute> layout) {
        return Scala.list(BindReferences.bindReferences(
                Scala.seq(conjuncts),
                org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Scala.seq(layout))));
    }

    private static FilterPlan plan(FilterPlanner.Scan run, ScanSpec spec, Admission admission, boolean wholeOnly) {
        FilterPlanner planner = SparkNode.get().cache().filters();
        if (spec.warming() != null) {
            return planner.promote(run, admission);
        }
        return wholeOnly ? planner.planAlone(run, admission) : planner.plan(run, admission);
    }

    private static long queryId(SparkContext context) {
        String execution = context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        return execution == null ? System.nanoTime() : Long.parseLong(execution);
    }
}
