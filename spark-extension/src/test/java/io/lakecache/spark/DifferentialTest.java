package io.lakecache.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.lakecache.testing.differential.Differential;
import io.lakecache.testing.differential.Subject;
import java.io.IOException;
import org.apache.spark.sql.execution.columnar.STRUCT;
import org.junit.jupiter.api.Test;

/** Random filters and joins over random histories equal stock Spark's answers. */
class DifferentialTest implements Subject {
    private int queries;

    @Test
    void answersEqualStock() throws IOException {
        Differential.Tally tally = Differential.run(this, 60);
        assertThat(tally.hits()).as("hits of %s", tally).isGreaterThan(tally.queries() / 2);
    }

    @Override
    public String spell(Phrase phrase) {
        return switch (phrase) {
            case CREATE ->
                "CREATE TABLE %s USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read') AS %s";
            case NUMBERS -> "range(1, %d + 1) numbers(n)";
            case TEXT_TYPE -> "string";
            case INSTANT -> "timestamp_seconds(%s)";
            case STRUCT -> "named_struct('x', %s)";
            case NOT_DISTINCT -> "%s <=> %s";
            case WIDEN -> "ALTER TABLE %s ALTER COLUMN %s TYPE bigint";
            case SNAPSHOT -> "SELECT snapshot_id FROM %s.refs";
            case ROLL_BACK -> "CALL lake.system.set_current_snapshot('%s', %s)";
            case COMPACT -> "CALL lake.system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))";
        };
    }

    @Override
    public String newTableName() {
        return TestSpark.newName("iceberg");
    }

    @Override
    public String execute(String statement) {
        return TestSpark.SPARK.sql(statement).collectAsList().stream()
                .findFirst()
                .map(row -> String.valueOf(row.get(0)))
                .orElse("");
    }

    /** Takes turns with the ways in which Spark joins. */
    @Override
    public boolean compare(String query, String timeZone) {
        queries++;
        return TestSpark.with(
                                "spark.sql.session.timeZone",
                                timeZone,
                                () -> TestSpark.with(
                                        "spark.sql.adaptive.enabled",
                                        Boolean.toString(queries % 3 > 0),
                                        () -> TestSpark.with(
                                                "spark.sql.autoBroadcastJoinThreshold",
                                                queries % 4 > 0 ? "10MB" : "-1",
                                                () -> TestSpark.compare(query))))
                        .count(Counter.PREDICATE_HITS)
                > 0;
    }
}
