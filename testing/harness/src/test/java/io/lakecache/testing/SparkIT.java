package io.lakecache.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SparkSqlSession;
import io.lakecache.testing.sql.SqlSession;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The packaged jar through SparkSubmit, over S3. */
class SparkIT {
    private static final List<String> TABLES = List.of("lake.it.numbers", "delta_numbers", "parquet_numbers");
    private static final String FILTERED = "SELECT count(*), sum(id), max(s) FROM %s WHERE s LIKE '%%777%%'";
    private static final String SUMS = "SELECT length(s), count(*), sum(id) FROM %s GROUP BY 1 ORDER BY 1";
    private static final String SCAN = "SELECT sum(id), max(s) FROM %s";

    private static Sandbox sandbox;
    private static SqlSession stock;

    @BeforeAll
    static void start() throws Exception {
        sandbox = TestSandbox.create("spark");
        sandbox.startStorage();
        stock = sandbox.spark().stock(Map.of());
        stock.require("CREATE NAMESPACE lake.it");
        String rows = " AS SELECT id, string(id * 7919 % 100003) s FROM range(0, 200000, 1, 8)";
        stock.require("CREATE TABLE lake.it.numbers USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')"
                + rows);
        stock.require(
                "CREATE TABLE delta_numbers USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')" + rows);
        stock.require("CREATE TABLE parquet_numbers USING parquet" + rows);
    }

    @AfterAll
    static void stop() throws Exception {
        try (SqlSession _ = stock) {
            sandbox.stop();
        }
    }

    @Test
    void executorsShareADirectoryAndTheNextApplicationFindsItWarm() throws Exception {
        Map<String, String> twoExecutors = Map.of(
                "spark.master",
                "local-cluster[2,1,1024]",
                "spark.serializer",
                "org.apache.spark.serializer.KryoSerializer");
        try (SparkSqlSession lake = sandbox.spark().withoutResults(twoExecutors)) {
            for (String table : TABLES) {
                compare(lake, SCAN, table);
                compare(lake, FILTERED, table);
                compare(lake, FILTERED, table);
                compare(lake, FILTERED, table);
                assertThat(lake.require("EXPLAIN " + FILTERED.formatted(table)).value())
                        .containsPattern("last run \\[hits=[1-9]");
            }
            String join =
                    "SELECT count(*), max(s) FROM %s JOIN VALUES (7, 1), (70000, 1), (9, 0) keys(k, w) ON id = k WHERE w = 1";
            Collections.nCopies(3, join).forEach(query -> compare(lake, query, TABLES.get(0)));
            assertThat(lake.require("EXPLAIN " + join.formatted(TABLES.get(0))).value())
                    .containsPattern("last run \\[hits=[1-9]");

            lake.require("SET spark.lakecache.resultCache.enabled = true");
            for (String query : List.of(SUMS, SUMS, SUMS.replace("sum(id)", "max(id)"))) {
                compare(lake, query, TABLES.get(0));
            }
            assertThat(statistic(lake, "resultCache.hits")).isEqualTo(1);
            assertThat(statistic(lake, "resultCache.partialHits")).isPositive();
            lake.require("SET spark.lakecache.resultCache.enabled = false");

            stock.require("DELETE FROM lake.it.numbers WHERE id % 10 = 0");
            stock.require("DELETE FROM delta_numbers WHERE id % 10 = 0");

            // The application outlives the loss of an executor, and of what that held in memory.
            ProcessHandle.of(lake.pid())
                    .orElseThrow()
                    .children()
                    .findFirst()
                    .orElseThrow()
                    .destroy();
            for (String table : TABLES) {
                compare(lake, FILTERED, table);
                compare(lake, SCAN, table);
            }
            assertThat(lake.require("SELECT DISTINCT node FROM lakecache.system.cache_statistics")
                            .rows())
                    .hasSizeGreaterThan(1);
        }

        Map<String, String> extensionOnly = Map.of(
                "spark.plugins",
                "",
                "spark.sql.extensions",
                "io.lakecache.spark.LakecacheExtensions,io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
        try (SqlSession lake = sandbox.spark().withoutResults(extensionOnly)) {
            for (String table : TABLES) {
                assertThat(compare(lake, FILTERED, table).storageBytes())
                        .as(table)
                        .isZero();
                assertThat(compare(lake, SCAN, table).storageBytes()).as(table).isZero();
            }
            assertThat(statistic(lake, "rowCache.hits")).isPositive();
            assertThat(statistic(lake, "predicateCache.misses") + statistic(lake, "disk.faults"))
                    .isZero();
        }

        // The caches are full of the table.
        assertWrongCredentialsGetNothing("parquet.`s3a://lake/warehouse/parquet_numbers`");
    }

    /** Iceberg tries a refused read of table metadata again for a minute and a half. */
    @Test
    @Tag("slow")
    void wrongCredentialsGetNothingOfACachedIcebergTable() throws Exception {
        String table = "lake.it.guarded";
        stock.require("CREATE TABLE " + table + " USING iceberg AS SELECT * FROM " + TABLES.get(0));
        try (SqlSession lake = sandbox.spark().withoutResults(Map.of())) {
            Collections.nCopies(3, FILTERED).forEach(query -> compare(lake, query, table));
            assertThat(statistic(lake, "rowCache.hits")).isPositive();
        }
        assertWrongCredentialsGetNothing(table);
    }

    @Test
    void warmUpsReachBothExecutorsAndFollowCommits() throws Exception {
        String rows = "SELECT id, string(id * 7919 %% 100003) s FROM range(%s, 1, 8)";
        List<String> tables = List.of("lake.it.warm", "hive_warm");
        String shared = FILTERED.replace("777", "555");
        stock.require("CREATE TABLE lake.it.warm USING iceberg TBLPROPERTIES ('read.split.target-size' = '4000000') AS "
                + rows.formatted("0, 80000"));
        stock.require("CREATE TABLE hive_warm STORED AS TEXTFILE AS " + rows.formatted("0, 80000"));
        Map<String, String> settings = Map.of(
                "spark.lakecache.stateLocation",
                "s3a://lake/state",
                "spark.lakecache.warmUp.pollInterval",
                "1s",
                "spark.lakecache.sharedCache.location",
                "s3a://lake/shared",
                "spark.lakecache.directories",
                sandbox.layout().cache().resolve("warm").toString());
        Map<String, String> cluster = new HashMap<>(settings);
        cluster.putAll(Map.of(
                "spark.master",
                "local-cluster[2,1,1024]",
                "spark.serializer",
                "org.apache.spark.serializer.KryoSerializer",
                "spark.scheduler.minRegisteredResourcesRatio",
                "1",
                "spark.cores.max",
                "2"));
        try (SqlSession lake = sandbox.spark().withoutResults(cluster)) {
            assertThat(lake.require(
                                    "CACHE SELECT * FROM lake.it.warm WHERE s LIKE '%777%' PROPERTIES('verbose'='true')")
                            .rows())
                    .isNotEmpty();
            lake.require("CACHE SELECT * FROM hive_warm");
            for (String table : tables) {
                assertThat(compare(lake, SCAN, table).storageBytes()).as(table).isZero();
            }
            assertThat(lake.require("CLEAR LAKECACHE").rows()).hasSize(3);
            assertThat(compare(lake, SCAN, "hive_warm").storageBytes()).isPositive();
            Collections.nCopies(2, shared).forEach(query -> compare(lake, query, "lake.it.warm"));
            lake.require("SET spark.lakecache.resultCache.enabled = true");
            compare(lake, SUMS, "lake.it.warm");
            TestSandbox.await(
                    lake,
                    "SELECT value > 0 FROM lakecache.system.cache_statistics WHERE name = 'sharedCache.stored' AND node = 'driver'");
            lake.require(
                    "SUBMIT TASK nightly SCHEDULE START('2100-01-01') EVERY(INTERVAL 1 DAY) AS CACHE SELECT * FROM hive_warm");
        }

        Directories.delete(sandbox.layout().cache().resolve("warm"));
        try (SqlSession lake = sandbox.spark().withoutResults(settings)) {
            Collections.nCopies(2, shared).forEach(query -> compare(lake, query, "lake.it.warm"));
            assertThat(statistic(lake, "rowCache.hits"))
                    .as("rows from the shared tier")
                    .isPositive();
            lake.require("SET spark.lakecache.resultCache.enabled = true");
            compare(lake, SUMS, "lake.it.warm");
            assertThat(statistic(lake, "resultCache.hits")).isEqualTo(1);
            lake.require("SET spark.lakecache.resultCache.enabled = false");

            assertThat(lake.require("SELECT task_name FROM lakecache.system.tasks")
                            .value())
                    .isEqualTo("nightly");
            for (int run = 0; run < 3; run++) {
                compare(lake, FILTERED, "lake.it.warm");
            }
            long learnt = statistic(lake, "predicateCache.learnt");
            stock.require("INSERT INTO lake.it.warm SELECT /*+ REPARTITION(1) */ * FROM ("
                    + rows.formatted("80000, 90000") + ")");
            TestSandbox.await(
                    lake,
                    "SELECT value > %s FROM lakecache.system.cache_statistics WHERE name = 'predicateCache.learnt'"
                            .formatted(learnt));
            long misses = statistic(lake, "predicateCache.misses");
            compare(lake, FILTERED, "lake.it.warm");
            assertThat(statistic(lake, "predicateCache.misses")).isEqualTo(misses);
            assertCompactionLeavesTheNewFileWarm(lake, "lake.it.warm");
        }
    }

    private static void assertCompactionLeavesTheNewFileWarm(SqlSession lake, String table) {
        assertThat(lake.require("SHOW TABLE HEALTH FOR " + table).rows().getFirst())
                .startsWith("", "9")
                .last()
                .isNotEqualTo("0");
        assertThat(lake.require("COMPACT TABLE " + table + " ABOVE SCORE 5")
                        .rows()
                        .getFirst())
                .startsWith("1", "9", "1");
        assertThat(compare(lake, SCAN, table).storageBytes()).isZero();
    }

    @Test
    void aMisspeltKeyStopsTheApplication() {
        assertThatThrownBy(() -> sandbox.spark().withoutResults(Map.of("spark.lakecache.rowCache.maxMemroy", "1g")))
                .hasMessageContaining("Unknown setting spark.lakecache.rowCache.maxMemroy");
    }

    private static void assertWrongCredentialsGetNothing(String table) throws Exception {
        try (SqlSession lake = sandbox.spark()
                .withoutResults(Map.of(
                        "spark.sql.catalog.lake.s3.secret-access-key", "wrong",
                        "spark.hadoop.fs.s3a.secret.key", "wrong"))) {
            assertThat(lake.execute(FILTERED.formatted(table)).error()).isNotNull();
        }
    }

    private static Sandbox.Measurement compare(SqlSession lake, String query, String table) {
        Answer expected = stock.require(query.formatted(table));
        Sandbox.Measurement actual = sandbox.measure(lake, query.formatted(table));
        assertThat(actual.answer().error()).isNull();
        assertThat(actual.answer().rows()).isEqualTo(expected.rows());
        return actual;
    }

    private static long statistic(SqlSession lake, String name) {
        return Long.parseLong(
                lake.require("SELECT sum(value) FROM lakecache.system.cache_statistics WHERE name = '" + name + "'")
                        .value());
    }
}
