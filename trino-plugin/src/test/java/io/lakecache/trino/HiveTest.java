package io.lakecache.trino;

import static io.lakecache.trino.TestLake.RUNNER;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.trino.TestLake.Run;
import io.trino.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HiveTest {
    private static final String NUMBERS =
            "SELECT a * 1000 + b id, (a * 1000 + b) * 7 v, 's' || CAST(b AS varchar) s, a % 3 day FROM UNNEST(sequence(0, 59)) x(a), UNNEST(sequence(1, 1000)) y(b)";
    private static final AtomicInteger AGES = new AtomicInteger();
    private static final Path FILES = TestLake.FILES.resolve("hive");

    private static Session lake;
    private static Session stock;

    @BeforeAll
    static void createCatalogs() {
        RUNNER.createCatalog("stock_hive", "hive", properties(Map.of()));
        RUNNER.createCatalog("lake_hive", "lakecache_hive", lakeProperties(Map.of()));
        lake = TestLake.session("lake_hive");
        stock = Session.builder(TestLake.session("stock_hive"))
                .setCatalogSessionProperty("stock_hive", "parquet_writer_row_group_max_row_count", "3000")
                .setCatalogSessionProperty("stock_hive", "parquet_writer_batch_size", "500")
                .setCatalogSessionProperty("stock_hive", "orc_optimized_writer_max_stripe_rows", "3000")
                .setCatalogSessionProperty("stock_hive", "compression_codec", "NONE")
                .build();
        RUNNER.execute(stock, "CREATE SCHEMA test");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "format = 'PARQUET'",
                "format = 'ORC'",
                "format = 'TEXTFILE'",
                "format = 'PARQUET', partitioned_by = ARRAY['day']",
                "format = 'ORC', partitioned_by = ARRAY['day'], bucketed_by = ARRAY['id'], bucket_count = 4, sorted_by = ARRAY['v']"
            })
    void repeatsHitThroughChanges(String properties) {
        String table = create(properties, NUMBERS);
        // The first conjunct prunes row groups, which moves the rows' counted offsets.
        String filter = " FROM " + table + " WHERE id > 20000 AND v % 1000 = 7";
        assertThat(TestLake.cached(lake, "SELECT sum(id)" + filter).count(Counter.ROW_HITS))
                .isPositive();
        assertThat(TestLake.compare(lake, "SELECT id, s, day, \"$path\"" + filter)
                        .count(Counter.ROW_PARTIAL_HITS))
                .isPositive();
        assertThat(TestLake.compare(lake, "SELECT id, s" + filter).count(Counter.ROW_HITS))
                .isPositive();
        TestLake.cached(lake, "SELECT sum(id)" + filter + " AND day = 1");
        TestLake.cached(lake, "SELECT sum(id) FROM " + table + " WHERE v % 1000 = 7");
        TestLake.compare(
                lake,
                "SELECT count(*) FROM %1$s a JOIN %1$s b ON a.id = b.id WHERE a.v %% 1000 = 7 AND b.s = 's1'"
                        .formatted(table));

        outside("INSERT INTO " + table + " VALUES (99001, 7, 'new', 1)");
        Run after = TestLake.compare(lake, "SELECT sum(id)" + filter);
        assertThat(after.count(Counter.PREDICATE_HITS)).isPositive();
        assertThat(after.count(Counter.PREDICATE_MISSES)).isOne();
        outside("ALTER TABLE " + table + " ADD COLUMN c bigint");
        TestLake.cached(lake, "SELECT id, c" + filter);
    }

    @Test
    void aCsvFileIsCachedInEachOfItsSplits() {
        String table = create(
                "format = 'CSV', skip_header_line_count = 1",
                "SELECT CAST(id AS varchar) id, s || ',\"' s FROM (" + NUMBERS + ")");
        Session smallSplits = Session.builder(lake)
                .setCatalogSessionProperty("lake_hive", "max_split_size", "100kB")
                .build();
        assertThat(TestLake.cached(smallSplits, "SELECT id FROM " + table + " WHERE CAST(id AS bigint) % 1000 = 1")
                        .count(Counter.ROW_HITS))
                .isGreaterThan(3);
        assertThat(TestLake.compare(smallSplits, "SELECT s FROM " + table + " WHERE CAST(id AS bigint) % 1000 = 1")
                        .count(Counter.ROW_PARTIAL_HITS))
                .isPositive();
    }

    /** Hazards 18, 38 and 39, on a file whose name would be taken for that of a write-once file. */
    @ParameterizedTest
    @ValueSource(strings = {"", "*"})
    void filesChangeBehindTheMetastore(String cachedListings) throws IOException {
        String catalog = TestLake.newName() + "_hive";
        RUNNER.createCatalog(
                catalog,
                "lakecache_hive",
                lakeProperties(
                        cachedListings.isEmpty() ? Map.of() : Map.of("hive.file-status-cache-tables", cachedListings)));
        Session session = TestLake.session(catalog);
        String table = TestLake.newName();
        Path file = Files.createDirectories(FILES.resolve(table)).resolve(UUID.randomUUID() + ".txt");
        Files.writeString(file, "10\n20\n30\n");
        outside("CREATE TABLE %1$s (x bigint) WITH (format = 'TEXTFILE', external_location = 'local:///%1$s')"
                .formatted(table));
        String query = "SELECT sum(x) FROM " + table + " WHERE x % 10 < 2";
        assertThat(TestLake.cached(session, query).value()).isEqualTo(60L);

        FileTime second = FileTime.from(Instant.now().plusSeconds(60));
        Files.setLastModifiedTime(Files.writeString(file, "11\n21\n31\n"), second);
        assertThat(TestLake.compare(session, query).value()).isEqualTo(63L);
        Files.setLastModifiedTime(Files.writeString(file, "11\n21\n32\n"), second);
        assertThat(TestLake.compare(session, query).value()).isEqualTo(32L);
        if (cachedListings.isEmpty()) {
            Files.writeString(file.resolveSibling("more"), "40\n");
            assertThat(TestLake.compare(session, query).value()).isEqualTo(72L);
        }
        TestLake.dropCatalog(catalog);
    }

    @Test
    void optimizeKeepsEveryRow() {
        String table = create("format = 'ORC', partitioned_by = ARRAY['day']", NUMBERS);
        outside("INSERT INTO " + table + " " + NUMBERS);
        TestLake.cached(lake, "SELECT count(*) FROM " + table + " WHERE day = 1 AND v % 1000 = 7");
        RUNNER.execute(
                Session.builder(lake)
                        .setCatalogSessionProperty("lake_hive", "non_transactional_optimize_enabled", "true")
                        .build(),
                "ALTER TABLE " + table + " EXECUTE optimize WHERE day = 1");
        assertThat(TestLake.compare(lake, "SELECT count(*) FROM " + table).value())
                .isEqualTo(120_000L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "format = 'AVRO'",
                "format = 'JSON'",
                "format = 'RCBINARY'",
                "format = 'ORC', extra_properties = MAP(ARRAY['a'], ARRAY['b'])"
            })
    void otherTablesGetTheBlockCacheOnly(String properties) throws IOException {
        String table = create(properties, NUMBERS);
        if (properties.contains("extra")) {
            // The file metastore makes no transactional tables, but it can describe one.
            Path schema = FILES.resolve("metastore/test/" + table + "/.trinoSchema");
            Files.writeString(
                    schema, Files.readString(schema).replaceAll("\"a\" ?: ?\"b\"", "\"transactional\": \"true\""));
            assertThat(RUNNER.execute(stock, "SELECT * FROM \"" + table + "$properties\"")
                            .getColumnNames())
                    .contains("transactional");
        }
        String query = "SELECT sum(id) FROM " + table + " WHERE v % 1000 = 7";
        try {
            RUNNER.execute(stock, query);
        } catch (RuntimeException refused) {
            assertThatThrownBy(() -> RUNNER.execute(lake, query)).hasMessage(refused.getMessage());
            assertThat(properties).contains("extra");
            return;
        }
        TestLake.compare(lake, query);
        Run again = TestLake.compare(lake, query);
        assertThat(again.count(Counter.PREDICATE_HITS) + again.count(Counter.PREDICATE_LEARNT))
                .isZero();
        assertThat(again.count(Counter.BLOCK_HIT_BYTES)).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC", "TEXTFILE"})
    void warmUpsWork(String format) {
        String table = create("format = '" + format + "', partitioned_by = ARRAY['day']", NUMBERS);
        RUNNER.execute(
                lake,
                "SELECT * FROM TABLE(system.cache_select('SELECT * FROM " + table
                        + " WHERE id > 5 AND v % 1000 = 7'))");
        assertThat(TestLake.compare(lake, "SELECT s FROM " + table + " WHERE id > 5 AND v % 1000 = 7")
                        .count(Counter.ROW_HITS))
                .isPositive();
        String scan = "SELECT max(s), sum(v) FROM " + table;
        assertThat(TestLake.compare(lake, scan).count(Counter.BLOCK_FETCHED_BYTES))
                .isZero();
        RUNNER.execute(lake, "CALL system.clear_cache('" + table + "')");
        assertThat(TestLake.compare(lake, scan).count(Counter.BLOCK_FETCHED_BYTES))
                .isPositive();

        RUNNER.execute(lake, "CALL system.set_preload_tables('test." + table + "')");
        assertEventually(() -> assertThat(RUNNER.execute(lake, "SELECT loaded_tables FROM system.preload_summary")
                        .getOnlyValue())
                .isEqualTo(1L));
        RUNNER.execute(lake, "CALL system.set_preload_tables('')");
    }

    private static String create(String properties, String query) {
        String table = TestLake.newName();
        outside("CREATE TABLE " + table + " WITH (" + properties + ") AS " + query);
        return table;
    }

    /** Runs a statement without Lakecache, and ages the new files past the clock's tick. */
    private static void outside(String statement) {
        RUNNER.execute(stock, statement);
        FileAges.age(FILES, Duration.ofMinutes(10).minusSeconds(AGES.incrementAndGet()));
    }

    private static Map<String, String> lakeProperties(Map<String, String> extra) {
        Map<String, String> properties = properties(extra);
        properties.putAll(Map.of(
                "lakecache.directories",
                TestLake.CACHE.toString(),
                "lakecache.predicate-cache.min-runs",
                "1",
                "lakecache.predicate-cache.max-selectivity",
                "1",
                "lakecache.state-location",
                TestLake.CACHE.resolveSibling("state").toString(),
                "lakecache.adaptive-warm-up.time-share",
                "0"));
        return properties;
    }

    private static Map<String, String> properties(Map<String, String> extra) {
        FILES.toFile().mkdirs();
        Map<String, String> properties = new HashMap<>(Map.of(
                "hive.metastore",
                "file",
                "hive.metastore.catalog.dir",
                "local:///metastore",
                "fs.local.enabled",
                "true",
                "local.location",
                FILES.toString(),
                "hive.metastore.disable-location-checks",
                "true"));
        properties.putAll(extra);
        return properties;
    }
}
