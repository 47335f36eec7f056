package io.lakecache.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.lakecache.testing.differential.Differential;
import io.lakecache.testing.differential.Subject;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Random filters and joins over random histories equal the stock connector's answers. */
class DifferentialTest implements Subject {
    @Test
    void answersEqualStock() throws IOException {
        Differential.Tally tally = Differential.run(this, 100);
        assertThat(tally.hits()).as("hits of %s", tally).isGreaterThan(tally.queries() / 2);
    }

    @Override
    public String spell(Phrase phrase) {
        return switch (phrase) {
            case CREATE -> "CREATE TABLE %s AS %s";
            case NUMBERS -> "UNNEST(sequence(1, %d)) AS numbers(n)";
            case TEXT_TYPE -> "varchar";
            case INSTANT -> "CAST(from_unixtime(%s) AS timestamp(6) with time zone)";
            case STRUCT -> "CAST(ROW(%s) AS ROW(x bigint))";
            case NOT_DISTINCT -> "%s IS NOT DISTINCT FROM %s";
            case WIDEN -> "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE bigint";
            case SNAPSHOT -> "SELECT snapshot_id FROM \"%s$refs\"";
            case ROLL_BACK -> "ALTER TABLE %s EXECUTE rollback_to_snapshot(%s)";
            case COMPACT -> "ALTER TABLE %s EXECUTE optimize";
        };
    }

    @Override
    public String newTableName() {
        return TestLake.newName();
    }

    @Override
    public String execute(String statement) {
        return TestLake.RUNNER.execute(TestLake.LAKE, statement).getMaterializedRows().stream()
                .findFirst()
                .map(row -> String.valueOf(row.getField(0)))
                .orElse("");
    }

    @Override
    public boolean compare(String query, String timeZone) {
        return TestLake.compare(
                                Session.builder(TestLake.LAKE)
                                        .setTimeZoneKey(TimeZoneKey.getTimeZoneKey(timeZone))
                                        .build(),
                                query)
                        .count(Counter.PREDICATE_HITS)
                > 0;
    }
}
