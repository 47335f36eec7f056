package io.lakecache.spark.read;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.io.Serializable;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** What the caches did for one scan, as metrics of its node in the SQL tab. */
public final class ScanMetrics implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int MAX_REMEMBERED_SCANS = 1_000;
    private static final Map<Counter, String> SHOWN = new EnumMap<>(Map.of(
            Counter.PREDICATE_HITS, "hits",
            Counter.PREDICATE_LEARNT, "learnt",
            Counter.SKIPPED_ROWS, "skipped rows",
            Counter.ROWS_SERVED, "cached rows"));

    private final EnumMap<Counter, SQLMetric> metrics = new EnumMap<>(Counter.class);
    private final SQLMetric outputRows;
    private final transient String scanName;

    /** The metrics of the last run of each table and filter, for EXPLAIN. */
    private static final class LastRuns {
        final Cache<String, ScanMetrics> byScan = Caffeine.newBuilder()
                .maximumSize(MAX_REMEMBERED_SCANS)
                .executor(Runnable::run)
                .build();
    }

    public ScanMetrics(SparkPlan scan, String table, List<Expression> conjuncts) {
        SparkContext context = scan.sparkContext();
        outputRows = scan.longMetric("numOutputRows");
        SHOWN.forEach((counter, name) -> metrics.put(counter, SQLMetrics.createMetric(context, name)));
        Fingerprint.Builder name = Fingerprint.of(table);
        // Only what is shown depends on this name, so the printed form will do, less its attributes' ids.
        conjuncts.forEach(conjunct -> name.add(conjunct.toString().replaceAll("#\\d+", "")));
        scanName = name.build().toString();
    }

    public Map<String, SQLMetric> byName() {
        return metrics.entrySet().stream()
                .collect(Collectors.toMap(entry -> entry.getKey().qualifiedLabel(), Map.Entry::getValue));
    }

    /** The stock scan's own count, which it cannot keep while we read for it. */
    public void addOutputRows(int count) {
        outputRows.add(count);
    }

    /** On an executor. */
    public void add(Counters counters) {
        metrics.forEach((counter, metric) -> {
            if (counters.get(counter) != 0) {
                metric.add(counters.get(counter));
            }
        });
    }

    /** On the driver, as the scan starts, with the counts of the ranges that it dropped. */
    public void start(SparkContext context, Counters dropped) {
        lastRuns().put(scanName, this);
        if (dropped.get(Counter.PREDICATE_HITS) > 0) {
            add(dropped);
            SQLMetrics.postDriverMetricUpdates(
                    context,
                    context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
                    Scala.seq(List.copyOf(metrics.values())));
        }
    }

    public String describeLastRun() {
        ScanMetrics last = SparkNode.find().isEmpty() ? null : lastRuns().getIfPresent(scanName);
        if (last == null) {
            return "not cached yet";
        }
        return last.metrics.entrySet().stream()
                .map(entry -> SHOWN.get(entry.getKey()) + "=" + entry.getValue().value())
                .collect(joining(", ", "last run [", "]"));
    }

    private static Cache<String, ScanMetrics> lastRuns() {
        return SparkNode.get().state(LastRuns.class, LastRuns::new).byScan;
    }
}
