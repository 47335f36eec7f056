package io.lakecache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.TrinoVersion;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import java.io.BufferedReader;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jar for Trino 476 in the official distribution, on tables that Trino, Spark and Delta Standalone write. */
@Tag("trino-476")
class Trino476IT {
    private static final String NUMBERS = "SELECT id, id * 7 v, string(id) s, id %% 3 day FROM range(%s, 1, 2)";

    private static Sandbox sandbox;
    private static SqlSession trino;
    private static SqlSession spark;

    @BeforeAll
    static void start() throws Exception {
        sandbox = TestSandbox.create("476");
        sandbox.start(new Sandbox.Options(
                TrinoVersion.V476,
                1,
                Map.of("lakecache.predicate-cache.min-runs", "1", "lakecache.warm-up.poll-interval", "1s"),
                Map.of()));
        trino = sandbox.trino();
        spark = sandbox.spark().stock(Map.of("spark.sql.catalogImplementation", "in-memory"));
        Stream.of("lake", "lake_hive", "lake_delta")
                .forEach(catalog -> trino.require("CREATE SCHEMA " + catalog + ".it"));
    }

    @AfterAll
    static void stop() throws Exception {
        try (SqlSession _ = trino;
                SqlSession _ = spark) {
            sandbox.stop();
        }
    }

    @Test
    void theCommandLineClientGetsCachedResultsOfAnotherPluginsTables() throws Exception {
        trino.require("CREATE TABLE lake_delta.it.totals AS SELECT * FROM (VALUES 10, 20, 30) u(x)");
        String sum = "SELECT sum(x) FROM lake_delta.it.totals;";
        ProcessBuilder client = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-jar",
                "target/trino-cli.jar",
                "--server",
                sandbox.endpointUrl().replace("jdbc:trino", "http"),
                "--execute",
                sum + "EXPLAIN " + sum + sum + "INSERT INTO stock_delta.it.totals VALUES 40;" + sum);
        try (BufferedReader output = client.redirectErrorStream(true).start().inputReader()) {
            assertThat(output.lines()).containsSubsequence("\"60\"", "\"Lakecache result: hit", "\"60\"", "\"100\"");
        }
    }

    @Test
    void sparkUsesTrinosKeyIndexAndSeesItsWrites() throws Exception {
        trino.require("SET SESSION lake.parquet_writer_block_size = '100kB'");
        trino.require(
                "CREATE TABLE lake.it.keyed AS SELECT CAST(o_orderkey * 7919 % 600011 AS decimal(9, 0)) k, o_clerk c, o_comment FROM tpch.\"sf0.1\".orders");
        trino.require("RESET SESSION lake.parquet_writer_block_size");
        try (SqlSession endpoint = sandbox.trinoEndpoint()) {
            endpoint.require(
                    "CREATE KEY INDEX ON lake.it.keyed (k, c) PROPERTIES('persistent_index_type' = 'CLOUD_NATIVE')");
        }
        List<String> key = trino.require("SELECT k, c FROM stock.it.keyed ORDER BY o_comment LIMIT 1")
                .rows()
                .getFirst();
        String query =
                "SELECT o_comment FROM lake.it.keyed WHERE k = %s AND c = '%s'".formatted(key.get(0), key.get(1));
        String statistic = "SELECT sum(value) FROM %s.system.cache_statistics WHERE name = 'keyIndex.%s'";
        assertThat(compare(query.replace("lake.", "$.")).rows()).hasSize(1);
        assertThat(trino.require(statistic.formatted("lake", "hits")).value()).isNotEqualTo("0");
        try (SqlSession lake = sandbox.spark().lakecache(Map.of("spark.sql.catalogImplementation", "in-memory"))) {
            assertThat(lake.require(query).rows())
                    .isEqualTo(spark.require(query).rows());
            assertThat(Stream.of("hits", "misses", "indexedRows")
                            .map(name -> lake.require(statistic.formatted("lakecache", name))
                                    .value()
                                    .equals("0")))
                    .containsExactly(false, true, true);

            // The same application has a result of a Delta Lake table that Trino then writes.
            trino.require("CREATE TABLE stock_delta.it.shared WITH (location = 's3://lake/shared') AS SELECT 60 x");
            String sum = "SELECT sum(x) FROM delta.`s3a://lake/shared`";
            lake.require(sum);
            assertThat(lake.require("EXPLAIN " + sum).value()).contains("LakecacheResult hit");
            trino.require("INSERT INTO stock_delta.it.shared VALUES 40");
            assertThat(lake.require(sum).value()).isEqualTo("100");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "name", "id"})
    void deltaTablesThatSparkWrites(String mapping) {
        String name = "mapped_" + mapping;
        spark.require(
                "CREATE TABLE %s USING delta PARTITIONED BY (day) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = '%s') AS %s"
                        .formatted(name, mapping, NUMBERS.formatted("0, 90000")));
        spark.require("DELETE FROM " + name + " WHERE id IN (20001, 20002)");
        register(name);
        String from = " FROM $_delta.it." + name;
        String filter = " WHERE id > 10000 AND v % 1000 = 7";
        assertHits("_delta", "SELECT sum(id), count(*)" + from + filter);
        assertHits("_delta", "SELECT sum(id), max(s), max(day)" + from + filter);
        assertThat(compare("SELECT count(*)" + from + " FOR VERSION AS OF 0" + filter)
                        .value())
                .isEqualTo("80");

        spark.require("DELETE FROM " + name + " WHERE id = 30001");
        spark.require("INSERT INTO " + name + " VALUES (99001, 7, 'new', 1)");
        if (!mapping.equals("none")) {
            spark.require("ALTER TABLE " + name + " RENAME COLUMN s TO renamed");
        }
        assertThat(compare("SELECT count(*)" + from + filter).value()).isEqualTo("79");
        spark.require("DELETE FROM " + name + filter + " AND id < 50000");
        assertThat(compare("SELECT count(*), sum(v)" + from).value()).isEqualTo("89960");
        assertHits("_delta", "SELECT *" + from + filter + " ORDER BY id");

        String worst = "SELECT max(score) FROM TABLE(lake_delta.system.table_health('it.%s'))".formatted(name);
        assertThat(trino.require(worst).value()).isNotEqualTo("0");
        String compact = "CALL lake_delta.system.compact_table('it.%s', 0)".formatted(name);
        if (mapping.equals("id")) {
            assertThat(trino.execute(compact).error()).contains("maps its columns by id");
            return;
        }
        trino.require(compact);
        assertThat(trino.require(worst).value()).isEqualTo("0");
        assertThat(compare("SELECT count(*), sum(v)" + from).value()).isEqualTo("89960");
    }

    /** Hazard 29. The stock connector goes on serving the table that was dropped. */
    @Test
    void aDeltaTableIsMadeAgainAtTheSamePlace() throws Exception {
        String create = "CREATE TABLE again USING delta AS SELECT /*+ REPARTITION(1) */ id + %s x FROM range(3)";
        spark.require(create.formatted(19));
        register("again");
        String query = "SELECT sum(x) FROM lake_delta.it.again WHERE x % 2 < 5";
        assertThat(trino.require(query).value()).isEqualTo("60");
        // Until the commit is old enough to be trusted.
        Thread.sleep(3_000);
        assertThat(trino.require(query).value() + trino.require(query).value()).isEqualTo("6060");
        spark.require("DROP TABLE again");
        spark.require(create.formatted(20));
        assertThat(trino.require(query).value()).isEqualTo("63");

        // Hazard 35: the commits after the one that Trino knows are cleaned away behind a checkpoint.
        spark.require("ALTER TABLE again SET TBLPROPERTIES ('delta.checkpointInterval' = '2')");
        spark.require("INSERT OVERWRITE again VALUES (9)");
        for (int commit = 0; commit < 2; commit++) {
            Files.delete(
                    sandbox.layout().objects().resolve("lake/warehouse/again/_delta_log/%020d.json".formatted(commit)));
        }
        assertThat(trino.require(query).value()).isEqualTo("9");
    }

    @Test
    void aDeltaTableThatDeltaStandaloneWrites() throws Exception {
        commitWithStandalone("0, 1000");
        register("standalone");
        String query = "SELECT sum(id) FROM $_delta.it.standalone WHERE id % 100 = 1";
        assertHits("_delta", query);
        commitWithStandalone("1000, 1002");
        assertThat(compare(query).value()).isEqualTo("5511");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "_hive", "_delta"})
    void everyConnectorCachesAndWarms(String suffix) throws Exception {
        String table = "$" + suffix + ".it.orders";
        String catalog = "lake" + suffix;
        trino.require("CREATE TABLE " + catalog + ".it.orders AS SELECT * FROM tpch.tiny.orders");
        trino.require("CALL " + catalog + ".system.set_preload_tables('it.orders')");
        TestSandbox.await(
                trino,
                "SELECT bool_and(state = 'LOADED' AND cached_bytes > 0) FROM " + catalog + ".system.preload_status");
        trino.require("CALL " + catalog + ".system.set_preload_tables('')");
        for (String filter : List.of(
                "o_comment LIKE '%bold%foxes%'",
                "o_orderkey BETWEEN 100 AND 900 AND regexp_like(o_clerk, '7$')",
                "any_match(ARRAY[o_custkey, o_orderkey], k -> k % 997 = 3)",
                "CASE o_orderstatus WHEN 'P' THEN nullif(o_custkey % 5, 1) END IN (0, 2)",
                "try(100 / (o_custkey % 50)) IS NULL")) {
            assertHits(suffix, "SELECT count(*), max(o_comment) FROM " + table + " WHERE " + filter);
        }
        if (!suffix.equals("_hive")) {
            trino.require("DELETE FROM " + catalog + ".it.orders WHERE o_custkey % 20 = 0");
            assertThat(compare("SELECT count(*) FROM " + table).value())
                    .isEqualTo(trino.require("SELECT count(*) FROM tpch.tiny.orders WHERE o_custkey % 20 <> 0")
                            .value());
            assertHits(
                    suffix, "SELECT count(*), max(o_comment) FROM " + table + " WHERE o_comment LIKE '%bold%foxes%'");
        }
        trino.require("CALL " + catalog + ".system.clear_cache('it.orders')");
        assertThat(trino.require(
                                "SELECT write_cache_size FROM TABLE(%s.system.cache_select('SELECT o_clerk FROM it.orders WHERE o_custkey %% 100 = 1'))"
                                        .formatted(catalog))
                        .value())
                .endsWith("KB");
        long hits = hits(suffix);
        compare("SELECT max(o_clerk) FROM " + table + " WHERE o_custkey % 100 = 1");
        assertThat(hits(suffix)).isGreaterThan(hits);
    }

    private static void commitWithStandalone(String range) throws Exception {
        Path table = Files.createDirectories(sandbox.layout().objects().resolve("lake/warehouse/standalone"));
        spark.require("INSERT OVERWRITE DIRECTORY 's3a://lake/draft' USING parquet SELECT id FROM range(" + range
                + ", 1, 1)");
        try (Stream<Path> files = Files.list(sandbox.layout().objects().resolve("lake/draft"))) {
            Path data = files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
            Process writer = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin/java").toString(),
                            "-cp",
                            sandbox.layout().classpath("delta-standalone").stream()
                                    .map(Path::toString)
                                    .collect(joining(File.pathSeparator)),
                            "io.lakecache.testing.standalone.StandaloneWriter",
                            Files.copy(data, table.resolve(data.getFileName())).toString())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(writer.getInputStream().readAllBytes(), UTF_8);
            assertThat(writer.waitFor()).as(output).isZero();
        }
    }

    private static void register(String table) {
        trino.require(
                "CALL lake_delta.system.register_table('it', '%1$s', 's3://lake/warehouse/%1$s')".formatted(table));
    }

    private static void assertHits(String suffix, String query) {
        compare(query);
        long before = hits(suffix);
        compare(query);
        assertThat(hits(suffix)).as(query).isGreaterThan(before);
    }

    private static Answer compare(String query) {
        Answer actual = trino.require(query.replaceFirst("FROM \\$", "FROM lake"));
        assertThat(actual.rows())
                .as(query)
                .isEqualTo(trino.require(query.replaceFirst("FROM \\$", "FROM stock"))
                        .rows());
        return actual;
    }

    private static long hits(String suffix) {
        return Long.parseLong(trino.require("SELECT sum(value) FROM lake" + suffix
                        + ".system.cache_statistics WHERE name = 'rowCache.hits'")
                .value());
    }
}
