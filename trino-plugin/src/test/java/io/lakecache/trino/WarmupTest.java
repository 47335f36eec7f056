package io.lakecache.trino;

import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.outside;
import static io.trino.testing.TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.units.DataSize;
import io.lakecache.NodeCache;
import io.lakecache.metrics.Counter;
import io.lakecache.trino.config.LakecacheConfig;
import io.trino.Session;
import io.trino.spi.security.Identity;
import io.trino.testing.MaterializedResult;
import io.trino.testing.TestingAccessControlManager;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in a catalog of its own, {@code warm}, whose background work would disturb the other tests' counts. */
class WarmupTest {
    private static final Path CACHE = TestLake.CACHE.resolveSibling("warm-cache");
    private static final String WIDE =
            "SELECT id, id % 3 day, to_hex(sha512(to_utf8(cast(id AS varchar)))) wide, to_hex(md5(to_utf8(cast(id AS varchar)))) narrow, id % 1000 v "
                    + "FROM (SELECT a * 1000 + b id FROM UNNEST(sequence(0, 299)) x(a), UNNEST(sequence(0, 999)) y(b))";

    private static NodeCache node;
    private static Session warm;

    @BeforeAll
    static void createCatalog() {
        RUNNER.createCatalog(
                "warm",
                "lakecache_iceberg",
                TestLake.catalogProperties(Map.of(
                        "lakecache.directories",
                        CACHE.toString(),
                        "lakecache.block-cache.page-size",
                        "64kB",
                        "lakecache.state-location",
                        CACHE.resolveSibling("warm-state").toString(),
                        "lakecache.warm-up.poll-interval",
                        "100ms")));
        node = NodeCache.acquire(new LakecacheConfig()
                .setDirectories(List.of(CACHE.toString()))
                .setPageSize(DataSize.valueOf("64kB"))
                .toNodeSettings());
        warm = TestLake.session("warm");
    }

    @AfterAll
    static void dropCatalog() {
        node.close();
        TestLake.dropCatalog("warm");
    }

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET", "ORC"})
    void onlyTheNamedColumnsAreFetchedAndOnlyOnce(String format) {
        String table = TestLake.newName();
        outside(
                "CREATE TABLE %s WITH (format = '%s') AS %s".formatted(table, format, WIDE),
                "DELETE FROM " + table + " WHERE id % 100 = 7",
                "ALTER TABLE " + table + " RENAME COLUMN narrow TO slim");
        long size = (long) RUNNER.execute(TestLake.STOCK, "SELECT sum(file_size_in_bytes) FROM \"" + table + "$files\"")
                .getOnlyValue();

        assertThat(counted(Counter.BLOCK_FETCHED_BYTES, () -> cacheSelect("select ID, \"slim\" from " + table + ";")))
                .isBetween(size / 10, size / 3);
        assertThat(fetchedBy("SELECT max(id), max(slim) FROM " + table)).isZero();
        MaterializedResult again = cacheSelect("CACHE SELECT id, slim FROM " + table);
        assertThat(again.getColumnNames())
                .containsExactly("READ_CACHE_SIZE", "WRITE_CACHE_SIZE", "AVG_WRITE_CACHE_TIME", "TOTAL_CACHE_USAGE");
        assertThat(again.getMaterializedRows().getFirst().toString()).matches("\\[[\\d.]+MB, 0B, 0s, [\\d.]+%]");
        assertThat(fetchedBy("SELECT max(wide) FROM " + table)).isPositive();
    }

    /** With hazard 50. */
    @Test
    void aFilterHitsOnItsFirstRun() {
        String table = TestLake.createNumbers("PARQUET", 2);
        outside("ALTER TABLE " + table + " ADD COLUMN c bigint");
        MaterializedResult byNode = RUNNER.execute(
                warm,
                "SELECT * FROM TABLE(system.cache_select('SELECT * FROM %s WHERE v %% 10000 = 1', MAP(ARRAY['verbose', 'ttl'], ARRAY['true', '1h'])))"
                        .formatted(table));
        assertThat(byNode.getColumnNames()).startsWith("IP", "READ_CACHE_SIZE", "AVG_READ_CACHE_TIME");
        assertThat(byNode.getRowCount()).isOne();
        assertThat(counted(
                        Counter.ROW_HITS,
                        () -> compare("SELECT sum(id), max(s), count(c) FROM " + table + " WHERE v % 10000 = 1")))
                .isEqualTo(10);
        assertThat(fetchedBy("SELECT count(*) FROM " + table + " WHERE c IS NULL"))
                .isZero();
        outside("DELETE FROM " + table + " WHERE id = 1");
        compare("SELECT sum(id) FROM " + table + " WHERE v % 10000 = 1");
    }

    @Test
    void errorsNameTheCauseAndThePosition() {
        String table = TestLake.newName();
        outside(
                "CREATE TABLE " + table + " AS SELECT 1 id",
                "CREATE VIEW %1$s_view AS SELECT * FROM %1$s".formatted(table));
        Map.of(
                        "SELECT nope FROM " + table,
                        "line 1:8: Column 'nope' cannot be resolved",
                        "CACHE SELECT *\nFROM nope",
                        "line 2:6: Table 'warm.test.nope' does not exist",
                        "SELECT * FROM " + table + "\nLIMIT 1",
                        "line 2:1: CACHE SELECT does not support LIMIT",
                        "SELECT * FROM stock.test." + table,
                        "line 1:15: stock.test." + table + " is not in the catalog warm",
                        "SELECT * FROM " + table + "_view",
                        "is a view or a system table",
                        "SELECT * FROM \"" + table + "$files\"",
                        "is a view or a system table")
                .forEach((query, message) ->
                        assertThatThrownBy(() -> cacheSelect(query)).hasMessageContaining(message));
        assertThatThrownBy(() ->
                        RUNNER.execute(warm, "CALL system.submit_task('t', 'SELECT * FROM " + table + "', '0 days')"))
                .hasMessageContaining("Invalid interval '0 days'");
        assertThatThrownBy(() -> RUNNER.execute(warm, "SELECT * FROM TABLE(system.clear_nodes('guess'))"))
                .hasMessageContaining("CALL system.clear_cache");
    }

    @Test
    void aWarmUpAndATaskHaveTheirUsersRights() {
        String table = TestLake.createNumbers("PARQUET", 2);
        Session alice =
                Session.builder(warm).setIdentity(Identity.ofUser("alice")).build();
        RUNNER.execute(
                alice,
                "CALL system.submit_task(name => 'hers', query => 'SELECT s FROM %s', every => '1 second', properties => MAP(ARRAY['pipeline_dop', 'resource_group'], ARRAY['1', 'night']))"
                        .formatted(table));
        assertEventually(() -> assertThat(RUNNER.execute(
                                alice,
                                "SELECT state, progress, extra_message FROM system.task_runs WHERE task_name = 'hers'")
                        .toString())
                .contains("SUCCESS, 100%, AlreadyCachedSize"));
        RUNNER.getAccessControl().deny(TestingAccessControlManager.privilege("alice", table + ".s", SELECT_COLUMN));
        try {
            assertEventually(() -> assertThat(
                            RUNNER.execute(alice, "SELECT error_message FROM system.task_runs WHERE state = 'FAILED'")
                                    .toString())
                    .contains("Access Denied"));
            assertThatThrownBy(() -> RUNNER.execute(
                            alice, "SELECT * FROM TABLE(system.cache_select('SELECT s FROM " + table + "'))"))
                    .hasMessageContaining("Access Denied");
            assertThat(RUNNER.execute(alice, "SELECT * FROM TABLE(system.cache_select('SELECT id FROM " + table + "'))")
                            .getRowCount())
                    .isOne();
            assertThat(RUNNER.execute(warm, "SELECT definition FROM system.tasks WHERE task_name = 'hers'")
                            .getOnlyValue())
                    .isNull();
        } finally {
            RUNNER.getAccessControl().reset();
            RUNNER.execute(alice, "CALL system.drop_task('hers')");
        }
    }

    @Test
    void preloadedTablesFollowCommits() {
        outside(
                "CREATE SCHEMA pre",
                "CREATE TABLE pre.days WITH (partitioning = ARRAY['day']) AS SELECT id, id % 2 day FROM UNNEST(sequence(1, 999)) t(id)");
        RUNNER.execute(warm, "CALL system.set_preload_tables('PRE.*')");
        String status =
                "SELECT listagg(partition || ' ' || state, ', ') WITHIN GROUP (ORDER BY partition) FROM system.preload_status WHERE \"table\" = 'days' AND cached_bytes = total_bytes";
        assertEventually(
                () -> assertThat(RUNNER.execute(warm, status).getOnlyValue()).isEqualTo("day=0 LOADED, day=1 LOADED"));
        outside("INSERT INTO pre.days VALUES (1000, 2)");
        assertEventually(() -> assertThat(RUNNER.execute(warm, status).getOnlyValue())
                .isEqualTo("day=0 LOADED, day=1 LOADED, day=2 LOADED"));
        assertThat(fetchedBy("SELECT sum(id) FROM pre.days")).isZero();
        assertThat(RUNNER.execute(warm, "SELECT loaded_tables FROM system.preload_summary")
                        .getOnlyValue())
                .isEqualTo(1L);
        assertThatThrownBy(() -> RUNNER.execute(warm, "SELECT * FROM system.preload_status WHERE vcluster = 'other'"))
                .hasMessageContaining("Unknown cluster other");
        RUNNER.execute(warm, "CALL system.set_preload_tables('')");
        assertThat(RUNNER.execute(warm, "SELECT * FROM system.preload_status").getRowCount())
                .isZero();
    }

    @Test
    void aHotFilterIsLearntOnNewFilesBeforeItIsAskedAgain() {
        String table = TestLake.newName();
        String rows = "SELECT id, id %% 2 day, CAST(ROW(id) AS ROW(x bigint)) r FROM UNNEST(sequence(%s, %s)) t(id)";
        outside("CREATE TABLE %s WITH (partitioning = ARRAY['day']) AS %s".formatted(table, rows.formatted(1, 9999)));
        String query = "SELECT sum(id) FROM " + table + " WHERE day = 1 AND id > 5 AND r.x % 1000 = 1";
        IntStream.range(0, 3).forEach(_ -> compare(query));
        long learnt = node.counters().get(Counter.PREDICATE_LEARNT);
        outside("INSERT INTO " + table + " " + rows.formatted(10_000, 19_999));
        assertEventually(
                () -> assertThat(node.counters().get(Counter.PREDICATE_LEARNT)).isEqualTo(learnt + 1));
        assertThat(counted(
                        Counter.PREDICATE_MISSES,
                        () -> assertThat(counted(Counter.ROW_HITS, () -> compare(query)))
                                .isEqualTo(2)))
                .isZero();
    }

    @Test
    void clearingAndRules() {
        String table = TestLake.createNumbers("PARQUET", 2);
        String other = TestLake.createNumbers("PARQUET", 2);
        cacheSelect("SELECT * FROM " + table + " WHERE v % 10000 = 1");
        cacheSelect("SELECT * FROM " + other);
        RUNNER.execute(warm, "CALL system.clear_cache('test.%s', 'block')".formatted(table));
        assertThat(counted(Counter.ROW_HITS, () -> compare("SELECT sum(id) FROM " + table + " WHERE v % 10000 = 1")))
                .isEqualTo(10);
        assertThat(fetchedBy("SELECT sum(id) FROM " + table)).isPositive();
        assertThat(fetchedBy("SELECT sum(id) FROM " + other)).isZero();

        RUNNER.execute(warm, "CALL system.create_cache_rule('test.%s', 'deny')".formatted(table));
        assertThat(counted(
                        Counter.PREDICATE_HITS, () -> compare("SELECT sum(id) FROM " + table + " WHERE v % 10000 = 1")))
                .isZero();
        assertThatThrownBy(() -> cacheSelect("SELECT * FROM " + table)).hasMessageContaining("A cache rule denies");
        RUNNER.execute(warm, "CALL system.clear_cache()");
        assertThat(node.statistics())
                .containsEntry("blockCache.diskBytes", 0L)
                .containsEntry("rowCache.memoryBytes", 0L);
        compare("SELECT count(*) FROM " + table + " WHERE id < 0 OR id > 0");
        assertThat(fetchedBy("SELECT sum(id) FROM " + table))
                .as("its metadata is cached, and its data is not")
                .isZero();
        RUNNER.execute(warm, "CALL system.drop_cache_rule('test.%s')".formatted(table));
        assertThat(fetchedBy("SELECT sum(id) FROM " + table)).isPositive();
    }

    @Test
    void cancellingTheCallCancelsItsQuery() throws Exception {
        String table = TestLake.createNumbers("PARQUET", 2);
        String slow = "SELECT id FROM " + table
                + " WHERE reduce(sequence(1, 9999), id, (a, b) -> a + length(format(''%s'', b)), a -> a) = 0";
        CompletableFuture<?> call = CompletableFuture.runAsync(
                () -> RUNNER.execute(warm, "SELECT * FROM TABLE(system.cache_select('" + slow + "'))"));
        String inner =
                "SELECT max(state) FROM system.runtime.queries WHERE source = 'lakecache-warm-up' AND query LIKE '%reduce%'";
        assertEventually(() -> assertThat(RUNNER.execute(inner).getOnlyValue()).isEqualTo("RUNNING"));
        RUNNER.execute("CALL system.runtime.kill_query('%s', 'enough')"
                .formatted(RUNNER.execute(
                                "SELECT query_id FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE 'SELECT * FROM TABLE%'")
                        .getOnlyValue()));
        assertThatThrownBy(call::get).hasMessageContaining("enough");
        assertEventually(() -> assertThat(RUNNER.execute(inner).getOnlyValue()).isEqualTo("FAILED"));
    }

    private static MaterializedResult cacheSelect(String query) {
        return RUNNER.execute(
                warm, "SELECT * FROM TABLE(warm.system.cache_select(query => '" + query.replace("'", "''") + "'))");
    }

    private static void compare(String query) {
        assertThat(RUNNER.execute(warm, query).getMaterializedRows())
                .isEqualTo(RUNNER.execute(TestLake.STOCK, query).getMaterializedRows());
    }

    private static long fetchedBy(String query) {
        return counted(Counter.BLOCK_FETCHED_BYTES, () -> compare(query));
    }

    private static long counted(Counter counter, Runnable work) {
        long before = node.counters().get(counter);
        work.run();
        return node.counters().get(counter) - before;
    }
}
