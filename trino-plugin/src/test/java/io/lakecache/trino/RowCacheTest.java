package io.lakecache.trino;

import static io.lakecache.trino.TestLake.CACHE;
import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.NODE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.catalogProperties;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.createNumbers;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static io.lakecache.trino.TestLake.session;
import static io.lakecache.trino.TestLake.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.lakecache.trino.TestLake.Run;
import io.trino.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowCacheTest {
    private static final List<String> VALUES = List.of(
            "n % 3 = 0",
            "CAST(n AS integer)",
            "n",
            "CAST(n AS real)",
            "IF(n % 5 = 0, nan(), n / 3e0)",
            "CAST(n AS decimal(10, 2))",
            "CAST(n AS decimal(38, 10))",
            "IF(n = 21, rpad('', 1000000, 'é'), IF(n % 3 = 0, '', 'ü' || CAST(n AS varchar)))",
            "to_utf8(CAST(n AS varchar))",
            "DATE '1500-01-01' + n * INTERVAL '1' DAY",
            "TIME '00:00:00.000001' + n * INTERVAL '1' SECOND",
            "TIMESTAMP '2020-01-01 00:00:00.123456' + n * INTERVAL '1' SECOND",
            "TIMESTAMP '2020-01-01 00:00:00.123456789' + n * INTERVAL '1' SECOND",
            "TIMESTAMP '2020-01-01 00:00:00.123456 UTC' + n * INTERVAL '1' SECOND",
            "CAST(md5(to_utf8(CAST(n AS varchar))) AS uuid)",
            "IF(n % 3 = 0, ARRAY[], ARRAY[n, NULL])",
            "MAP(ARRAY['a', 'b'], ARRAY[ARRAY[n], NULL])",
            "CAST(ROW(n, ARRAY[ROW('x')]) AS ROW(a bigint, b ARRAY(ROW(c varchar))))");

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void everyTypeIsServedFromMemoryAndFromDisk(String format) throws Exception {
        String table = newName();
        String columns = IntStream.range(0, VALUES.size())
                .mapToObj(i -> "IF(n %% 11 = 0, NULL, %s) c%s".formatted(VALUES.get(i), i))
                .collect(joining(", "));
        String variant = format.equals("PARQUET") ? ", CAST(n AS variant) variant" : "";
        // More matches than fit one chunk.
        outside(
                "CREATE TABLE %s WITH (format = '%s', format_version = 3) AS SELECT n, %s%s FROM (SELECT a * 10000 + b n FROM UNNEST(sequence(0, 9)) AS x(a), UNNEST(sequence(1, 10000)) AS y(b))"
                        .formatted(table, format, columns, variant));
        String sql = "SELECT n, "
                + IntStream.range(0, VALUES.size()).mapToObj(i -> "c" + i).collect(joining(", "))
                + (variant.isEmpty() ? "" : ", CAST(variant AS bigint)") + " FROM " + table + " WHERE n % 20 = 1";
        cached("SELECT c3, c15 FROM " + table + " WHERE n % 20 = 1");
        Run warm = cached(sql);
        assertThat(warm.count(Counter.ROWS_SERVED)).isEqualTo(5_000);
        assertThat(warm.count(Counter.ROW_PARTIAL_HITS)).isZero();

        // A second cache over a copy of the directory has nothing in memory.
        NODE.flush();
        Path copy = copyOfCache();
        assertThat(rowHitsAndFaults(copy, sql, warm)).containsExactly(warm.count(Counter.ROW_HITS), 0L);

        for (Path entry : entries(copy.resolve("rows-v1"))) {
            Files.write(entry, Arrays.copyOf(Files.readAllBytes(entry), (int) Files.size(entry) / 2));
        }
        List<Long> damaged = rowHitsAndFaults(copy, sql, warm);
        assertThat(damaged.get(0)).isZero();
        assertThat(damaged.get(1)).isPositive();
    }

    @Test
    void eachLayerHasItsOwnSwitch() {
        String table = newName();
        outside("CREATE TABLE %s AS SELECT n FROM UNNEST(sequence(1, 1000)) AS t(n)".formatted(table));
        String sql = "SELECT n FROM " + table + " WHERE n % 100 = 1";
        Run noBlocks = compare(with("block_cache_enabled", "false"), sql);
        assertThat(noBlocks.count(Counter.PREDICATE_LEARNT)).isEqualTo(1);
        assertThat(compare(with("predicate_cache_enabled", "false"), sql).counts())
                .containsEntry(Counter.PREDICATE_HITS, 0L)
                .containsEntry(
                        Counter.BLOCK_FETCHED_BYTES,
                        EqualityDeletes.onlyFile(table).toFile().length());
        assertThat(compare(with("row_cache_enabled", "false"), sql).counts())
                .containsEntry(Counter.PREDICATE_HITS, 1L)
                .containsEntry(Counter.ROW_HITS, 0L)
                .containsEntry(Counter.BLOCK_FETCHED_BYTES, 0L);
        assertThat(compare(sql).count(Counter.ROW_HITS)).isEqualTo(1);
        assertThat((String)
                        RUNNER.execute(LAKE, "EXPLAIN ANALYZE VERBOSE " + sql).getOnlyValue())
                .contains(
                        "'lakecache.predicateCache.hits' = LongCount{total=1}",
                        "'lakecache.predicateCache.skippedRows' = LongCount{total=990}",
                        "lakecache.predicateCache.skippedBytes",
                        "lakecache.rowCache.hits");
    }

    @Test
    void offsetsAloneSkipRowGroups() {
        String table = createNumbers("PARQUET", 2);
        Session wholeFiles = Session.builder(with("max_split_size", "1GB"))
                .setCatalogSessionProperty("lake", "row_cache_enabled", "false")
                .setCatalogSessionProperty("lake", "parquet_small_file_threshold", "0B")
                .build();
        Run warm = cached(wholeFiles, "SELECT sum(id) FROM " + table + " WHERE v % 20000 = 5000");
        assertThat(warm.count(Counter.SKIPPED_ROWS)).isEqualTo(99_995);
        assertThat(warm.count(Counter.SKIPPED_BYTES))
                .as("five files are not opened")
                .isPositive();
    }

    private static List<Long> rowHitsAndFaults(Path directory, String sql, Run expected) {
        String catalog = newName();
        RUNNER.createCatalog(
                catalog, "lakecache_iceberg", catalogProperties(Map.of("lakecache.directories", directory.toString())));
        try {
            assertThat(RUNNER.execute(session(catalog), sql).getMaterializedRows())
                    .hasSize(5_000)
                    .matches(rows ->
                            Set.copyOf(rows).equals(Set.copyOf(expected.result().getMaterializedRows())));
            return RUNNER.execute(
                            "SELECT value FROM %s.system.cache_statistics WHERE name IN ('rowCache.hits', 'disk.faults') ORDER BY name DESC"
                                    .formatted(catalog))
                    .getOnlyColumn()
                    .map(Long.class::cast)
                    .toList();
        } finally {
            TestLake.dropCatalog(catalog);
        }
    }

    private static Path copyOfCache() throws IOException {
        Path copy = CACHE.resolveSibling(newName());
        for (Path entry : entries(CACHE)) {
            Path target = copy.resolve(CACHE.relativize(entry));
            Files.createDirectories(target.getParent());
            Files.copy(entry, target);
        }
        return copy;
    }

    private static List<Path> entries(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }
}
