package io.lakecache.spark.plan;

import static java.util.stream.Collectors.joining;

import io.lakecache.config.Admission;
import io.lakecache.filter.FilterPlanner;
import io.lakecache.filter.Term;
import io.lakecache.insight.FilterFacts;
import io.lakecache.insight.ScannedTable;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Rewrites;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.PrettyAttribute;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/** What the driver keeps of one scan's filter, for the tables that people query. {@code table} is null for a warm-up. */
public record FilterNotes(SparkContext context, @Nullable ScannedTable table) {
    /** Spark sorts a list to print it, and prints a tree by recursion. */
    private static final int MAX_PRINTED_PARTS = 2_000;

    public void refuse(String reason) {
        if (table != null) {
            SparkNode.get()
                    .cache()
                    .refusals()
                    .ofFilter(table.text(), reason, context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()));
        }
    }

    /** Counts a run, and returns the filter's number in the log. */
    long log(FilterPlanner.Scan scan, ScanConjuncts conjuncts, Terms terms, Admission admission) {
        ScannedTable known = table;
        return known == null
                ? 0
                : SparkNode.get()
                        .cache()
                        .filterLog()
                        .note(known, scan.id(), () -> facts(known, conjuncts, terms, admission));
    }

    /** Counts the tasks of a scan that is left to Spark. */
    void countStock(long filter, Counter counter, int tasks) {
        if (table != null) {
            SparkNode.get()
                    .cache()
                    .counters()
                    .ofTable(table.folder())
                    .ofFilter(filter)
                    .add(counter, tasks);
        }
    }

    private static FilterFacts facts(ScannedTable table, ScanConjuncts conjuncts, Terms terms, Admission admission) {
        List<Attribute> read = Stream.concat(conjuncts.written().stream(), conjuncts.joinKeys().stream())
                .flatMap(part -> Scala.list(part.references().toSeq()).stream())
                .toList();
        List<String> names = read.stream().map(Attribute::name).toList();
        if (conjuncts.terms().stream().mapToInt(Term::parts).sum() > MAX_PRINTED_PARTS) {
            return FilterFacts.tooLong(table, names, admission);
        }
        Map<Fingerprint, String> sortable = new HashMap<>();
        read.forEach(column -> terms.id(column).ifPresent(id -> sortable.put(id, column.name())));
        String text = Stream.concat(
                        conjuncts.written().stream().map(FilterNotes::text),
                        conjuncts.joinKeys().stream().map(key -> text(key) + " IN (the keys of a join)"))
                .collect(joining(" AND "));
        return FilterFacts.of(table, text, names, conjuncts.terms(), sortable, admission);
    }

    private static String text(Expression part) {
        try {
            return Rewrites.replace(
                            part,
                            node -> node instanceof AttributeReference column
                                    ? column.withQualifier(Scala.seq(List.of()))
                                    : node instanceof PlanExpression<?>
                                            ? new PrettyAttribute("(a subquery)", node.dataType())
                                            : null)
                    .sql();
        } catch (RuntimeException | StackOverflowError e) {
            return part.prettyName() + "(...)";
        }
    }
}
