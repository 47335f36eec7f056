package io.lakecache.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The packaged jar in real Trino processes, over S3. A start takes half a minute, so each test goes on with the cluster of the last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class TrinoIT {
    private static final String FILTERED =
            "SELECT count(*), sum(l_quantity), max(l_comment) FROM $.it.lineitem WHERE l_comment LIKE '%bold foxes%'";
    private static final String SCAN = "SELECT sum(l_orderkey), sum(l_quantity), max(l_comment) FROM $.it.lineitem";
    private static final Sandbox.Options TWO_WORKERS =
            new Sandbox.Options(2, Map.of("lakecache.state-location", "s3://lake/state"), Map.of());

    private static final Sandbox.Options SHARING = new Sandbox.Options(
            2,
            Map.of(
                    "lakecache.state-location",
                    "s3://lake/state",
                    "lakecache.shared-cache.location",
                    "s3://lake/shared"),
            Map.of());

    private static Sandbox sandbox;

    @BeforeAll
    static void start() throws Exception {
        sandbox = TestSandbox.create("trino");
        sandbox.start(TWO_WORKERS);
        try (SqlSession session = sandbox.trino()) {
            session.require("CREATE SCHEMA lake.it");
            session.require(
                    "CREATE TABLE lake.it.lineitem WITH (partitioning = ARRAY['l_shipmode', 'l_returnflag']) AS SELECT * FROM tpch.\"sf0.05\".lineitem");
        }
    }

    @AfterAll
    static void stop() throws Exception {
        sandbox.stop();
    }

    @Test
    @Order(1)
    void workersKeepTheirFilesThroughChangesRestartsAndDamage() throws Exception {
        assertThat(compare(SCAN).storageBytes()).isPositive();
        assertThat(compare(SCAN).storageBytes()).isZero();
        compare(FILTERED);
        assertThat(statistic("predicateCache.learnt"))
                .as("a filter's first run learns nothing")
                .isZero();
        compare(FILTERED);
        assertThat(compare(FILTERED).storageBytes()).isZero();
        assertThat(statistic("rowCache.hits"))
                .isEqualTo(statistic("predicateCache.learnt"))
                .isPositive();

        String join =
                "SELECT count(*), max(l_tax) FROM $.it.lineitem JOIN tpch.tiny.part ON l_partkey = p_partkey WHERE p_size = 7";
        Collections.nCopies(2, join).forEach(TrinoIT::compare);
        long served = statistic("rowCache.rows");
        compare(join);
        assertThat(statistic("rowCache.rows"))
                .as("rows served under a join's filter")
                .isGreaterThan(served);

        try (SqlSession endpoint = sandbox.trinoEndpoint()) {
            Collections.nCopies(2, SCAN)
                    .forEach(query -> assertThat(
                                    endpoint.require(query.replace("$", "lake")).rows())
                            .isEqualTo(compare(query).answer().rows()));
            assertThat(statistic("resultCache.hits")).isEqualTo(1);
        }

        try (SqlSession session = sandbox.trino()) {
            session.require("DELETE FROM stock.it.lineitem WHERE l_orderkey % 10 = 0");
            session.require("INSERT INTO stock.it.lineitem SELECT * FROM stock.it.lineitem WHERE l_shipmode = 'AIR'");
        }
        compare(FILTERED);
        compare(SCAN);

        sandbox.stopTrino();
        sandbox.start(TWO_WORKERS);
        assertThat(compare(FILTERED).storageBytes()).isZero();
        assertThat(statistic("rowCache.hits")).isPositive();
        assertThat(statistic("predicateCache.misses")).isZero();
        assertThat(compare(SCAN).storageBytes()).isZero();

        sandbox.stopTrino();
        damageEveryEntry();
        sandbox.start(SHARING);
        compare(FILTERED);
        compare(SCAN);
        assertThat(statistic("disk.faults")).isPositive();
        assertThat(compare(SCAN).storageBytes()).isZero();
    }

    @Test
    @Order(2)
    void warmUpsReachBothWorkersAndTasksSurviveARestart() throws Exception {
        try (SqlSession session = sandbox.trino()) {
            session.require("CALL lake.system.clear_cache()");
            assertThat(session.require(
                                    "SELECT * FROM TABLE(lake.system.cache_select('SELECT * FROM it.lineitem PROPERTIES(verbose = true)'))")
                            .rows())
                    .hasSize(2);
            assertThat(compare(SCAN).storageBytes()).isZero();
            session.require("CALL lake.system.clear_cache('it.lineitem')");
            assertThat(compare(SCAN).storageBytes()).isPositive();
            Collections.nCopies(2, FILTERED).forEach(TrinoIT::compare);
            assertCachedResult();
            session.require("CALL lake.system.submit_task('often', 'SELECT l_tax FROM it.lineitem', '5 seconds')");
            session.require("CALL lake.system.set_preload_tables('it.*')");
        }
        sandbox.stopTrino();
        Directories.delete(sandbox.layout().cache());
        sandbox.start(SHARING);
        assertCachedResult();
        assertThat(statistic("resultCache.misses")).isZero();
        Collections.nCopies(2, FILTERED).forEach(TrinoIT::compare);
        assertThat(statistic("rowCache.hits")).as("rows from the shared tier").isPositive();
        assertThat(statistic("predicateCache.learnt") + statistic("sharedCache.faults"))
                .isZero();
        try (SqlSession session = sandbox.trino()) {
            TestSandbox.await(session, "SELECT bool_and(state = 'LOADED') FROM lake.system.preload_status");
            TestSandbox.await(
                    session,
                    "SELECT max(create_time) > (SELECT min(created) FROM system.runtime.queries) FROM lake.system.task_runs WHERE state = 'SUCCESS'");
            session.require("CALL lake.system.drop_task('often')");
            session.require("CALL lake.system.set_preload_tables('')");
            long fetched = statistic("blockCache.fetchedBytes");
            compare(SCAN);
            assertThat(statistic("blockCache.fetchedBytes")).isEqualTo(fetched);
            session.require("CALL lake.system.clear_cache()");
        }
    }

    @Test
    @Order(3)
    void compactionLeavesTheNewFilesWarm() {
        String tidy = "SELECT sum(l_tax) FROM $.it.lineitem WHERE l_shipmode = 'AIR'";
        try (SqlSession session = sandbox.trinoEndpoint()) {
            session.require("CACHE SELECT * FROM lake.it.lineitem");
            List<String> worst = session.require("SHOW TABLE HEALTH FOR lake.it.lineitem")
                    .rows()
                    .getFirst();
            assertThat(worst.getFirst()).startsWith("l_shipmode=AIR/");
            assertThat(Long.parseLong(worst.getLast()))
                    .as("cached bytes to discard")
                    .isPositive();
            assertThat(session.require(
                                    "SELECT DISTINCT node FROM lake.system.cache_usage WHERE table_name = 'lake.it.lineitem' AND disk_bytes > 0")
                            .rows())
                    .hasSizeGreaterThan(1);

            session.require("COMPACT TABLE lake.it.lineitem ABOVE SCORE 2");
            assertThat(session.require("SHOW TABLE HEALTH FOR lake.it.lineitem").rows())
                    .filteredOn(row -> row.getFirst().startsWith("l_shipmode=AIR/"))
                    .hasSize(3)
                    .allMatch(row -> row.get(1).equals("0"));
            assertThat(compare(tidy).storageBytes()).isZero();
        }
    }

    @Test
    @Order(4)
    void aMisspeltKeyStopsTheServer() {
        assertThatThrownBy(() -> sandbox.start(
                        new Sandbox.Options(0, Map.of("lakecache.row-cache.max-memroy", "1GB"), Map.of())))
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("lakecache.row-cache.max-memroy");
    }

    private static void assertCachedResult() {
        String query = "SELECT l_shipmode, count(*) FROM $.it.lineitem GROUP BY 1 ORDER BY 1";
        long hits = statistic("resultCache.hits");
        try (SqlSession endpoint = sandbox.trinoEndpoint()) {
            List<List<String>> expected =
                    endpoint.require(query.replace("$", "stock")).rows();
            Collections.nCopies(2, query.replace("$", "lake"))
                    .forEach(again -> assertThat(endpoint.require(again).rows()).isEqualTo(expected));
        }
        assertThat(statistic("resultCache.hits")).isGreaterThan(hits);
    }

    private static void damageEveryEntry() throws IOException {
        try (Stream<Path> paths = Files.walk(sandbox.layout().cache())) {
            for (Path file : paths.filter(path -> path.toString().contains("/lakecache/") && Files.isRegularFile(path))
                    .toList()) {
                byte[] bytes = Files.readAllBytes(file);
                for (int i = 0; i < bytes.length; i += 1000) {
                    bytes[i] ^= 1;
                }
                Files.write(file, bytes);
            }
        }
    }

    private static Sandbox.Measurement compare(String query) {
        try (SqlSession session = sandbox.trino()) {
            Answer expected = session.require(query.replace("$", "stock"));
            Sandbox.Measurement actual = sandbox.measure(session, query.replace("$", "lake"));
            assertThat(actual.answer().error()).isNull();
            assertThat(actual.answer().rows()).isEqualTo(expected.rows());
            return actual;
        }
    }

    private static long statistic(String name) {
        try (SqlSession session = sandbox.trino()) {
            return Long.parseLong(
                    session.require("SELECT sum(value) FROM lake.system.cache_statistics WHERE name = '" + name + "'")
                            .value());
        }
    }
}
