package io.lakecache.trino;

import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.trino.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Metadata files through a cache that holds only a few of them. */
class MetadataHazardsTest {
    private static final Session TINY = open();

    @Test
    void aCacheThatKeepsEvictingServesWholeManifestsWithinItsBudget() throws Exception {
        String table = newName();
        outside("CREATE TABLE %s (id bigint) WITH (partitioning = ARRAY['id'])".formatted(table));
        IntStream.range(0, 4)
                .forEach(commit -> outside("INSERT INTO %s SELECT * FROM UNNEST(sequence(%d, %d))"
                        .formatted(table, 50 * commit + 1, 50 * commit + 50)));
        List<Callable<Object>> queries = new ArrayList<>();
        for (int client = 0; client < 8; client++) {
            queries.add(() ->
                    RUNNER.execute(TINY, "SELECT * FROM " + table + " LIMIT 1").getRowCount() * 20_100L);
            queries.add(() -> value("SELECT sum(id) FROM " + table));
        }
        assertThat(together(queries)).containsOnly(20_100L);
        assertThat(value("SELECT min(id) FROM " + table)).isEqualTo(1L);
        assertThat(value("SELECT count(DISTINCT \"$path\") FROM " + table + " WHERE id = 5"))
                .isEqualTo(1L);
        assertThat((long) value("SELECT value FROM system.cache_statistics WHERE name = 'blockCache.memoryBytes'"))
                .isBetween(1L, 32L << 10);
        assertThat((long) value("SELECT value FROM system.cache_statistics WHERE name = 'metadataCache.memoryBytes'"))
                .isBetween(1L, 256L << 10);
    }

    @Test
    void parsedManifestsGiveWhatTheirFilesHoldToReadersAndWriters() {
        String table = newName();
        String rows =
                "SELECT id, CAST(id AS decimal(20, 2)) d, to_utf8(format('b%%d', id)) b, if(id %% 2 = 0, nan(), id) f, format('é%%d', id) s, "
                        + "CAST(format('00000000-0000-0000-0000-%%012d', id) AS uuid) u FROM UNNEST(sequence(%d, %d)) t(id)";
        outside(
                "CREATE TABLE %s WITH (partitioning = ARRAY['d', 'b', 'u', 'truncate(s, 2)']) AS %s"
                        .formatted(table, rows.formatted(1, 5)),
                "INSERT INTO %s %s".formatted(table, rows.formatted(6, 9)));
        List<String> queries = Stream.of("true", "id = 7", "b = to_utf8('b3')", "d > 4 AND is_nan(f)", "s < 'é4'")
                .map(filter -> "SELECT *, \"$path\" FROM %s WHERE %s".formatted(table, filter))
                .toList();
        for (String change : List.of(
                "DELETE FROM $t WHERE id % 9 = 2",
                "DELETE FROM $t WHERE d = 7",
                "ALTER TABLE $t EXECUTE optimize_manifests",
                "ALTER TABLE $t DROP COLUMN f",
                "ALTER TABLE $t ADD COLUMN f double")) {
            RUNNER.execute(TestLake.LAKE, change.replace("$t", table));
            if (!change.contains("DROP")) {
                queries.forEach(TestLake::compare);
                assertThat(queries.stream().map(TestLake::compare))
                        .allSatisfy(run ->
                                assertThat(run.count(Counter.METADATA_MISSES)).isZero())
                        .anySatisfy(run ->
                                assertThat(run.count(Counter.METADATA_HITS)).isPositive());
            }
        }
        assertThat(TestLake.compare("SELECT sum(id) FROM " + table).value()).isEqualTo(36L);
        assertThat(TestLake.compare("SELECT * FROM \"%s$files\"".formatted(table))
                        .result())
                .isNotEmpty();
    }

    @Test
    void aQuerySeesOneVersionAndTheNextQueryTheLatest() throws Exception {
        String table = newName();
        outside("CREATE TABLE %s AS SELECT 0 x".formatted(table));
        for (int commit = 1; commit <= 3; commit++) {
            Callable<Object> difference =
                    () -> value("SELECT (SELECT sum(x) FROM %1$s) - (SELECT sum(x) FROM %1$s)".formatted(table));
            Callable<Object> insert = () -> (long) value("INSERT INTO stock.test.%s VALUES 1".formatted(table)) - 1;
            assertThat(together(List.of(difference, insert, difference, difference)))
                    .containsOnly(0L);
            assertThat(value("SELECT sum(x) FROM " + table)).isEqualTo((long) commit);
        }
    }

    private static List<Object> together(List<Callable<Object>> work) throws InterruptedException {
        try (ExecutorService threads = Executors.newFixedThreadPool(work.size())) {
            return threads.invokeAll(work).stream().map(Future::resultNow).toList();
        }
    }

    private static Object value(String sql) {
        return RUNNER.execute(TINY, sql).getOnlyValue();
    }

    private static Session open() {
        RUNNER.createCatalog(
                "tiny_metadata",
                "lakecache_iceberg",
                TestLake.catalogProperties(Map.of(
                        "lakecache.directories",
                        TestLake.CACHE.resolveSibling("tiny-metadata").toString(),
                        "lakecache.metadata-cache.max-memory",
                        "256kB",
                        "lakecache.block-cache.max-memory",
                        "32kB",
                        "lakecache.block-cache.max-size",
                        "0B")));
        return TestLake.session("tiny_metadata");
    }
}
