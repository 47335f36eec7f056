package io.lakecache.trino;

import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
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
                        "lakecache.block-cache.max-memory",
                        "32kB",
                        "lakecache.block-cache.max-size",
                        "0B")));
        return TestLake.session("tiny_metadata");
    }
}
