package io.lakecache.trino;

import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.STOCK;
import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.trino.TestLake.Run;
import io.trino.Session;
import io.trino.spi.type.TimeZoneKey;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which filters are cached, and what their keys tell apart. */
class FiltersTest {
    private static final String ROWS = """
            SELECT n id, IF(n % 7 = 0, NULL, n % 1000) k, 'text ' || CAST(n * 7919 % 10007 AS varchar) s,
                format('{"a": %s}', n % 500) j, CASE n % 1000 WHEN 1 THEN nan() WHEN 2 THEN -0e0 ELSE n * 1e0 END d,
                ARRAY[n % 300, n % 301] a, CAST(ROW(n % 400, ROW('x' || CAST(n % 9 AS varchar))) AS ROW(x bigint, y ROW(z varchar))) r,
                TIMESTAMP '2020-01-01 00:00:00.000000' + n * INTERVAL '1' MINUTE ts, TIME '00:00:00.000000' + n * INTERVAL '1' SECOND tm
            FROM UNNEST(sequence(1, 10000)) AS t(n)
            """;
    private static final String PARQUET = create("PARQUET");
    private static final String ORC = create("ORC");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s LIKE '%77%'",
                "s LIKE 'text#_1%' ESCAPE '#' OR id = 4",
                "regexp_like(s, '1[0-3]9$')",
                "json_extract_scalar(j, '$.a') = '17'",
                "json_value(j, 'lax $.a') = '18'",
                "id * 3 % 1001 = 5",
                "k = 5 OR id % 999 = 0",
                "r.x = 7",
                "r.y.z = 'x3' AND r.x < 20",
                "any_match(a, e -> e = 299)",
                "any_match(a, e -> e = k AND e > 250)",
                "k IN (1, 5, 900)",
                "k IS NULL AND id % 10 = 0",
                "is_nan(d)",
                "d = 0",
                "NOT (d > 5)",
                "CASE k WHEN 1 THEN 1 WHEN 2 THEN 0 END = 1",
                "coalesce(k, id) BETWEEN 7 AND 9",
                "try(1000 / (k - 5)) = 1000",
                "nullif(k, 3) IS NULL AND id < 2000",
                "date(ts) = DATE '2020-01-02' AND k < 100",
                "s = 'no such text' || j"
            })
    void anyDeterministicFilterIsCached(String filter) {
        for (String table : List.of(PARQUET, ORC)) {
            Run warm = cached("SELECT id, s, r FROM " + table + " WHERE " + filter);
            assertThat(warm.count(Counter.SKIPPED_BYTES))
                    .as("the file is not opened")
                    .isPositive();
        }
    }

    @Test
    void anotherQueryReadsOnlyTheColumnsThatItLacks() {
        for (String table : List.of(PARQUET, ORC)) {
            cached("SELECT count(*) FROM " + table + " WHERE k % 50 = 3");
            String other = "SELECT x.k, x.s, x.r.y FROM " + table + " x WHERE x.k % 50 = 3";
            assertThat(compare(other).count(Counter.ROW_PARTIAL_HITS)).isEqualTo(1);
            assertThat(compare(other).count(Counter.ROW_HITS)).isEqualTo(1);
        }
    }

    @Test
    void literalsAndVariablesAreInTheKey() {
        for (String filter : List.of(
                "s LIKE '%1_1'",
                "s LIKE '%1_2'",
                "regexp_like(s, '11$')",
                "regexp_like(s, '12$')",
                "json_extract_scalar(j, '$.a') = '1'",
                "json_extract_scalar(j, '$.b') = '1'",
                "k / 2 = 3",
                "k / 2e0 = 3",
                "id / 2 = 3",
                "reduce(a, 0, (x, y) -> x + 1, x -> x) = id",
                "reduce(a, 0, (x, y) -> y + 1, x -> x) = id")) {
            assertThat(compare("SELECT id FROM " + PARQUET + " WHERE " + filter).count(Counter.PREDICATE_HITS))
                    .as(filter)
                    .isZero();
        }
    }

    @Test
    void theTimeZoneAndLocaleAreInTheKey() {
        String sql = "SELECT id FROM " + PARQUET
                + " WHERE to_unixtime(CAST(ts AS timestamp(6) with time zone)) % 86400 = 0 OR (format_datetime(ts, 'MMMM') = 'janvier' AND k = 1)";
        Set<Object> answers = new HashSet<>();
        for (Session.SessionBuilder session : List.of(
                Session.builder(LAKE),
                Session.builder(LAKE).setTimeZoneKey(TimeZoneKey.getTimeZoneKey("Asia/Kolkata")),
                Session.builder(LAKE).setLocale(Locale.FRENCH))) {
            answers.add(cached(session.build(), sql).result().getOnlyColumnAsSet());
        }
        assertThat(answers).hasSize(3);
    }

    @Test
    void aFunctionThatReadsTheQuerysStartIsNotCached() {
        String sql = "SELECT id FROM " + PARQUET + " WHERE day(CAST(tm AS timestamp(6))) + k = 40";
        compare(sql);
        assertThat(compare(sql).count(Counter.PREDICATE_HITS)).isZero();
    }

    @Test
    void nonDeterministicConjunctsAndRoutinesAreLeftToTheEngine() {
        assertThat(cached("SELECT id FROM " + PARQUET + " WHERE k % 100 = 9 AND rand() + k > 100")
                        .count(Counter.ROW_HITS))
                .isEqualTo(1);
        assertThat(compare("SELECT id FROM " + PARQUET + " WHERE k % 100 = 9").count(Counter.ROW_HITS))
                .isEqualTo(1);
        for (int add = 1; add <= 2; add++) {
            assertThat(compare("WITH FUNCTION f(x bigint) RETURNS bigint RETURN x + %s SELECT id FROM %s WHERE f(k) = 5"
                                    .formatted(add, PARQUET))
                            .count(Counter.PREDICATE_LEARNT))
                    .isZero();
        }
    }

    @Test
    void metadataColumnsAreRecomputed() {
        String sql = "SELECT id, \"$path\", \"$file_modified_time\", \"$partition\" FROM " + PARQUET
                + " WHERE k % 100 = 11 AND length(\"$path\") + id > 0";
        assertThat(cached(sql).count(Counter.ROW_PARTIAL_HITS)).isEqualTo(1);
    }

    @Test
    void aFailingRowFailsEveryRunUntilItIsDeleted() {
        String table = create("PARQUET");
        String sql = "SELECT id FROM " + table + " WHERE 1000 / (id - 3) = 100";
        for (int run = 0; run < 2; run++) {
            assertThatThrownBy(() -> RUNNER.execute(LAKE, sql)).hasMessageContaining("Division by zero");
        }
        long snapshot = (long) RUNNER.execute(STOCK, "SELECT snapshot_id FROM \"%s$refs\"".formatted(table))
                .getOnlyValue();
        outside("DELETE FROM " + table + " WHERE id = 3");
        assertThat(cached(sql).value()).isEqualTo(13L);
        assertThatThrownBy(() -> RUNNER.execute(LAKE, sql.replace(table, table + " FOR VERSION AS OF " + snapshot)))
                .hasMessageContaining("Division by zero");
    }

    @Test
    void anUnselectiveFilterRunsAsStock() {
        String sql = "SELECT sum(id) FROM " + PARQUET + " WHERE id % 2 = 0";
        compare(sql);
        assertThat(compare(sql).counts())
                .containsEntry(Counter.PREDICATE_UNSELECTIVE, 1L)
                .containsEntry(Counter.PREDICATE_HITS, 0L);
    }

    @Test
    void aLongInListIsCached() {
        assertThat(cached(IntStream.range(0, 5_000)
                                .mapToObj(i -> Integer.toString(i * 97))
                                .collect(joining(", ", "SELECT count(*) FROM " + PARQUET + " WHERE id IN (", ")")))
                        .value())
                .isEqualTo(103L);
    }

    @Test
    void columnsAreKnownByFieldIdTypeAndDefault() {
        String table = newName();
        outside(
                "CREATE TABLE %s WITH (format_version = 3) AS SELECT CAST(n AS integer) a, CAST(n * 2 AS integer) b FROM UNNEST(sequence(1, 100)) AS t(n)"
                        .formatted(table));
        String sql = "SELECT * FROM " + table + " WHERE a % 50 = 2 OR a IS NULL";
        cached(sql);
        for (String change : List.of(
                "RENAME COLUMN a TO c; RENAME COLUMN b TO a",
                "ALTER COLUMN a SET DATA TYPE bigint",
                "DROP COLUMN a; ADD COLUMN a bigint",
                "DROP COLUMN a; ADD COLUMN a bigint DEFAULT 52")) {
            Stream.of(change.split("; ")).forEach(step -> outside("ALTER TABLE " + table + " " + step));
            assertThat(compare(sql).count(Counter.PREDICATE_HITS)).as(change).isZero();
            cached(sql);
        }
        assertThat(compare("SELECT c FROM " + table + " WHERE c % 50 = 2 OR c IS NULL")
                        .count(Counter.ROW_HITS))
                .as("a renamed column")
                .isEqualTo(1);
    }

    private static String create(String format) {
        String table = newName();
        outside("CREATE TABLE %s WITH (format = '%s') AS %s".formatted(table, format, ROWS));
        return table;
    }
}
