package io.lakecache.trino;

import static io.lakecache.trino.TestLake.CACHE;
import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.catalogProperties;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.dropCatalog;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static io.lakecache.trino.TestLake.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import io.lakecache.NodeCache;
import io.lakecache.config.NodeSettings;
import io.lakecache.metrics.Counter;
import io.trino.spi.connector.ConnectorContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartUpTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "lakecache.block-cache.max-sise, 1GB",
        "lakecache.block-cache.max-size, lots",
        "lakecache.block-cache.page-size, 1GB",
        "lakecache.row-cache.max-memory, 1TB",
        "lakecache.row-cache.enabled, maybe",
        "lakecache.predicate-cache.min-runs, 0",
        "lakecache.predicate-cache.max-selectivity, 2",
        "lakecache.directories, /dev/null/cache",
        "iceberg.no-such-key, 1"
    })
    void aBadPropertyIsNamed(String key, String value) {
        Map<String, String> properties = catalogProperties(Map.of("lakecache.directories", directory.toString()));
        properties.put(key, value);
        assertThatThrownBy(() -> RUNNER.createCatalog(newName(), "lakecache_iceberg", properties))
                .hasMessageContaining(key);
        // The failed catalog has let go of the directory.
        NodeCache.acquire(new NodeSettings(List.of(directory), 8192, Map.of())).close();
    }

    @Test
    void theWrongTrinoVersionIsNamed() {
        ConnectorContext older = new ConnectorContext() {
            @Override
            public String getSpiVersion() {
                return "476";
            }
        };
        assertThatThrownBy(() -> new LakecachePlugin("IcebergPlugin")
                        .getConnectorFactories()
                        .iterator()
                        .next()
                        .create("lake", Map.of(), older))
                .hasMessageContaining("for Trino 483, and the server is Trino 476. Use lakecache-trino-476.jar");
    }

    @Test
    void trinosOwnFileCacheCanStay() throws IOException {
        String table = newName();
        outside("CREATE TABLE %s AS SELECT n FROM UNNEST(sequence(1, 1000)) AS t(n)".formatted(table));
        String catalog = newName();
        RUNNER.createCatalog(
                catalog,
                "lakecache_iceberg",
                catalogProperties(Map.of(
                        "lakecache.directories",
                        CACHE.toString(),
                        "fs.cache.enabled",
                        "true",
                        "fs.cache.directories",
                        Files.createDirectories(CACHE.resolveSibling(catalog)).toString(),
                        "fs.cache.max-sizes",
                        "10MB")));
        String sql = "SELECT n FROM " + table + " WHERE n % 100 = 1";
        assertThat(compare(session(catalog), sql).counts())
                .as("a filter's first run")
                .containsEntry(Counter.PREDICATE_LEARNT, 0L)
                .containsEntry(Counter.BLOCK_FETCHED_BYTES, 0L);
        assertThat(compare(session(catalog), sql).count(Counter.PREDICATE_LEARNT))
                .isEqualTo(1);
        assertThat(compare(session(catalog), sql).count(Counter.ROW_HITS)).isEqualTo(1);
        dropCatalog(catalog);
    }

    @Test
    void droppedCatalogsLeaveNoThreadsBehind() throws InterruptedException {
        String table = newName();
        outside("CREATE TABLE %s AS SELECT 1 n".formatted(table));
        RUNNER.execute(LAKE, "SELECT * FROM " + table);
        Set<Thread> before = writers();
        for (int i = 0; i < 50; i++) {
            String catalog = newName();
            RUNNER.createCatalog(
                    catalog,
                    "lakecache_iceberg",
                    catalogProperties(Map.of("lakecache.directories", directory.toString())));
            assertThat(RUNNER.execute(session(catalog), "SELECT n FROM " + table)
                            .getOnlyValue())
                    .isEqualTo(1);
            assertThat(writers()).hasSizeGreaterThan(before.size());
            dropCatalog(catalog);
        }
        for (Thread writer : Sets.difference(writers(), before)) {
            assertThat(writer.join(Duration.ofSeconds(30))).isTrue();
        }
    }

    private static Set<Thread> writers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("lakecache-writer"))
                .collect(Collectors.toSet());
    }
}
