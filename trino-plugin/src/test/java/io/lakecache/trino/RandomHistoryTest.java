package io.lakecache.trino;

import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.STOCK;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static io.lakecache.trino.TestLake.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.trino.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random filters and projections over a random history of changes equal the stock connector's answers. */
class RandomHistoryTest {
    private static final List<String> COLUMNS = List.of("id", "k", "s", "d", "r.x", "r");
    private static final List<String> TERMS = List.of(
            "k % 40 = #",
            "k = #",
            "s LIKE '%#3'",
            "d < # * 10",
            "is_nan(d)",
            "r.x = #",
            "k IS NULL AND id % 20 = #",
            "id BETWEEN #00 AND #99",
            "k IN (#, 1#, 2#)");

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void answersEqualStock(long seed) {
        Random random = new Random(seed + Long.getLong("seed", 0));
        String table = newName();
        outside("CREATE TABLE %s WITH (format = '%s', format_version = %s) AS %s"
                .formatted(table, seed % 2 == 0 ? "ORC" : "PARQUET", 2 + random.nextInt(2), rows(random)));
        List<String> filters = Stream.generate(() -> filter(random)).limit(4).toList();
        List<Object> snapshots = new ArrayList<>();
        long hits = 0;
        for (int step = 0; step < 10; step++) {
            snapshots.add(RUNNER.execute(STOCK, "SELECT snapshot_id FROM \"%s$refs\"".formatted(table))
                    .getOnlyValue());
            for (int query = 0; query < 5; query++) {
                String version = random.nextInt(4) == 0 ? " FOR VERSION AS OF " + pick(random, snapshots) : "";
                Session session = random.nextInt(5) == 0 ? with("row_cache_enabled", "false") : LAKE;
                hits += Long.signum(compare(
                                session,
                                "SELECT %s, %s FROM %s%s WHERE %s"
                                        .formatted(
                                                pick(random, COLUMNS),
                                                pick(random, COLUMNS),
                                                table,
                                                version,
                                                pick(random, filters)))
                        .count(Counter.PREDICATE_HITS));
            }
            switch (random.nextInt(7)) {
                case 0, 1 -> RUNNER.execute(LAKE, "INSERT INTO " + table + " " + rows(random));
                case 2 -> outside("DELETE FROM %s WHERE id %% 7 = %s".formatted(table, random.nextInt(7)));
                case 3 ->
                    RUNNER.execute(LAKE, "UPDATE %s SET k = k + 1 WHERE %s".formatted(table, pick(random, filters)));
                case 4 ->
                    EqualityDeletes.commit(
                            table,
                            random.ints(300, 1, 3000)
                                    .distinct()
                                    .mapToObj(Integer::toString)
                                    .collect(joining(", ")));
                case 5 ->
                    outside("ALTER TABLE %s EXECUTE rollback_to_snapshot(%s)".formatted(table, snapshots.getFirst()));
                default -> RUNNER.execute(LAKE, "ALTER TABLE " + table + " EXECUTE optimize");
            }
        }
        assertThat(hits).as("queries of 50 that hit").isGreaterThan(20);
    }

    private static String rows(Random random) {
        return """
                SELECT n id, nullif(n * %d %% 301, 0) k, 'é' || CAST(n * %d %% 1000 AS varchar) s,
                    CASE n %% 200 WHEN 0 THEN nan() WHEN 1 THEN NULL ELSE n * 1e0 END d, IF(n %% 13 = 0, NULL, CAST(ROW(n %% 60) AS ROW(x bigint))) r
                FROM UNNEST(sequence(1, %d)) AS t(n)
                """.formatted(1 + random.nextInt(100), 1 + random.nextInt(100), 1000 + random.nextInt(5000));
    }

    private static String filter(Random random) {
        return Stream.generate(() ->
                        "(" + pick(random, TERMS).replace("#", Integer.toString(1 + random.nextInt(9))) + ")")
                .limit(1 + random.nextInt(2))
                .collect(joining(" OR "));
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
