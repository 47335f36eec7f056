package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.sql;
import static io.lakecache.spark.TestSpark.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.analysis.EliminateView$;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The result cache, and partial aggregates. */
class ResultsTest {
    private static final String ROWS = "SELECT /*+ COALESCE(1) */ * FROM VALUES (1, 10), (2, 20), (3, 30) u(id, x)";

    @BeforeEach
    void switchOn() {
        SPARK.conf().set(TestSpark.RESULTS, "true");
    }

    @AfterEach
    void switchOff() {
        SPARK.conf().set(TestSpark.RESULTS, "false");
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "delta", "parquet"})
    void aHitLaunchesNoJobAndAnyWriteIsSeen(String format) {
        String table = create(format, ROWS);
        String sum = "SELECT sum(x) FROM %1$s WHERE id IN (SELECT id FROM %1$s WHERE x > 0)".formatted(table);
        assertThat(cached(sum)).isEqualTo(60L);
        int jobs = SPARK.sparkContext().dagScheduler().numTotalJobs();
        sql(sum);
        assertThat(explain(sum)).contains("LakecacheResult hit");
        assertThat(SPARK.sparkContext().dagScheduler().numTotalJobs()).isEqualTo(jobs);

        sql("INSERT INTO " + table + " VALUES (4, 40)");
        TestSpark.settle();
        assertThat(explain(sum)).contains("LakecacheResult miss");
        assertThat(cached(sum)).isEqualTo(100L);
        sql("DROP TABLE " + table, "CREATE TABLE %s USING %s AS SELECT 1 id, 7 x".formatted(table, format));
        TestSpark.settle();
        assertThat(cached(sum)).isEqualTo(7L);
    }

    @Test
    void viewsVariablesFunctionsAndSettingsArePartOfTheKey() {
        String table = create("iceberg", ROWS);
        sql(
                "CREATE OR REPLACE TEMP VIEW w AS SELECT * FROM " + table,
                "DECLARE OR REPLACE wanted = -1",
                "CREATE OR REPLACE TEMPORARY FUNCTION f() RETURNS int RETURN 1");
        List<String> queries = List.of(
                "SELECT sum(x) FROM w",
                "SELECT sum(x) FROM " + table + " WHERE id = abs(wanted)",
                "WITH c AS (SELECT * FROM " + table + " WHERE current_date > '2020-01-01') SELECT sum(x) FROM c");
        assertThat(queries.stream().map(ResultsTest::cached)).containsExactly(60L, 10L, 60L);
        assertThat(compare("SELECT sum(x + f()) FROM " + table).value()).isEqualTo(63L);
        sql(
                "CREATE OR REPLACE TEMP VIEW w AS SELECT * FROM " + table + " WHERE id = 1",
                "SET VAR wanted = -2",
                "CREATE OR REPLACE TEMPORARY FUNCTION f() RETURNS int RETURN 2");
        assertThat(queries.stream().map(ResultsTest::cached)).containsExactly(10L, 20L, 60L);
        assertThat(compare("SELECT sum(x + f()) FROM " + table).value()).isEqualTo(66L);

        String cast = "SELECT max(CAST('a' || x AS INT)) FROM " + table;
        assertThat(with("spark.sql.ansi.enabled", "false", () -> cached(cast))).isNull();
        assertThatThrownBy(() -> sql(cast)).hasMessageContaining("CAST_INVALID_INPUT");
    }

    /** Spark gives the operand of each a new id in every analysis. */
    @Test
    void betweenAndNullifHit() {
        String query = "SELECT sum(nullif(x, %d)) FROM " + Shared.TABLE + " WHERE id + 1 BETWEEN 3 AND %d";
        assertThat(cached(query.formatted(20, 4))).isEqualTo(30L);
        assertThat(cached(query.formatted(30, 4))).isEqualTo(20L);
        assertThat(cached(query.formatted(10, 3))).isEqualTo(20L);
    }

    @Test
    void dataFramesHitAndKeepTheirNamesOrderAndFiles() {
        String table = create("parquet", ROWS);
        Supplier<Dataset<Row>> query = () -> SPARK.table(table)
                .rollup("id")
                .agg(functions.sum("x").as("Total"))
                .orderBy(functions.desc_nulls_last("id"));
        List<Row> expected = query.get().collectAsList();
        assertThat(compare(query).count(Counter.RESULT_HITS)).isEqualTo(1);
        assertThat(query.get().collectAsList()).isEqualTo(expected).hasSize(4);
        assertThat(query.get().first().schema().fieldNames()).containsExactly("id", "Total");
        assertThat(query.get().inputFiles()).hasSize(1);
        assertThat(query.get().toLocalIterator()).toIterable().isEqualTo(expected);
    }

    @Test
    void sparksOwnCacheStillMatchesAndFollowsWrites() {
        String table = create("parquet", ROWS);
        String query = "SELECT x FROM " + table + " WHERE id > 0";
        cached(query + " ORDER BY x");
        sql(query);
        Dataset<Row> kept = SPARK.sql(query).cache();
        assertThat(SPARK.sql(query)
                        .groupBy()
                        .sum("x")
                        .queryExecution()
                        .executedPlan()
                        .toString())
                .contains("InMemoryTableScan");
        assertThat(kept.count()).isEqualTo(3);
        sql("INSERT INTO " + table + " VALUES (4, 40)");
        assertThat(SPARK.sql(query).collectAsList()).hasSize(4);
        kept.unpersist();
        assertThat(SPARK.sharedState().cacheManager().isEmpty()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT rand() FROM $|it calls rand",
                "SELECT x FROM $ WHERE id IN (SELECT length(uuid()))|it calls a function that is not deterministic",
                "SELECT now() FROM $|it calls now",
                "SELECT unix_timestamp() FROM $|it calls current_timestamp",
                "SELECT timestamp('now') FROM $|it calls cast",
                "SELECT own(x) FROM $|it uses something that Lakecache does not know",
                "SELECT * FROM $ TABLESAMPLE (50 PERCENT)|it depends on more than its rows",
                "SELECT count(*) FROM $.snapshots|it reads a source without a version"
            })
    void explainSaysWhyAResultIsNotCached(String template, String reason) {
        SPARK.udf().register("own", (UDF1<Integer, Integer>) value -> value, DataTypes.IntegerType);
        String query = template.replace("$", Shared.TABLE);
        assertThat(count(Counter.RESULT_STORED, () -> sql(query))).isZero();
        assertThat(explain(query)).contains("LakecacheResult not cached, because " + reason);
    }

    @Test
    void aRevokedPrivilegeGetsNoRow() {
        String table = create("parquet", ROWS);
        String sum = "SELECT sum(x) FROM " + table;
        cached(sum);
        TestSpark.FORBIDDEN.add(CurrentUserContext.getCurrentUser() + " " + table);
        assertThatThrownBy(() -> sql(sum)).hasMessageContaining("may not read");
        TestSpark.FORBIDDEN.clear();
        SPARK.experimental().extraOptimizations_$eq(Scala.seq(List.of(EliminateView$.MODULE$)));
        try {
            assertThat(explain(sum)).contains("an extension's optimiser rule");
        } finally {
            SPARK.experimental().extraOptimizations_$eq(Scala.seq(List.of()));
        }
    }

    @Test
    void onlyWholeResultsWithinTheLimitsAreStoredAndIdenticalQueriesComputeOnce() throws Exception {
        String query = "SELECT x + 1 FROM " + Shared.TABLE;
        assertThat(count(Counter.RESULT_STORED, () -> {
                    SPARK.sql(query).toLocalIterator().next();
                    assertThatThrownBy(() -> sql("SELECT 1 DIV (id - 3) FROM " + Shared.TABLE))
                            .hasMessageContaining("DIVIDE_BY_ZERO");
                    sql(
                            "ALTER LAKECACHE SET resultCache.maxRows = 2",
                            query,
                            "ALTER LAKECACHE SET resultCache.maxRows = 100000");
                    sql(
                            "ALTER LAKECACHE SET resultCache.enabled = false",
                            query,
                            "ALTER LAKECACHE SET resultCache.enabled = true");
                    sql(
                            "ALTER LAKECACHE SET resultCache.minTableAge = '1h'",
                            query,
                            "ALTER LAKECACHE SET resultCache.minTableAge = 0");
                }))
                .isZero();
        assertThat(SPARK.sql(query).takeAsList(1)).hasSize(1);
        assertThat(compare(query).rows()).hasSize(3);

        String slow = "SELECT sum(x * r.id % 7) FROM " + Shared.TABLE + ", range(3000000) r";
        assertThat(count(
                        Counter.RESULT_MISSES,
                        () -> IntStream.range(0, 4)
                                .mapToObj(unused ->
                                        CompletableFuture.runAsync(() -> sql(slow), task -> new Thread(task).start()))
                                .toList()
                                .forEach(CompletableFuture::join)))
                .isEqualTo(1);
        sql("ALTER LAKECACHE SET resultCache.maxEntries = 1", "ALTER LAKECACHE SET resultCache.maxEntries = 10000");
        assertThat(count(Counter.RESULT_HITS, () -> sql(slow, query))).isEqualTo(1);
        assertThat(count(Counter.RESULT_HITS, () -> sql("CLEAR LAKECACHE RESULT", slow)))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
                "delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')",
                "orc"
            })
    void afterAWriteOnlyTheChangedFilesAreAggregated(String format) {
        String rows = "SELECT id, nullif(id %% 3, 0) g, CAST(nullif(id %% 7, 0) AS decimal(10, 2)) m FROM range(%s)";
        String table = create(format, rows.formatted("0, 10000, 1, 10"));
        String query = "SELECT g, %s FROM " + table + " WHERE id % 5 > 0 GROUP BY g".replace("%", "%%");
        String all = query.formatted("count(*), sum(m), avg(m), min(id), max(id) FILTER (WHERE m > 2)");
        assertThat(compare(all).count(Counter.PARTIALS_STORED)).isEqualTo(50);

        sql("INSERT INTO " + table + " " + rows.formatted("10000, 10100, 1, 1"));
        TestSpark.settle();
        assertThat(compare(all).counts())
                .containsEntry(Counter.PARTIAL_HITS, 50L)
                .containsEntry(Counter.PARTIALS_STORED, 5L);
        assertThat(compare(query.formatted("avg(m)")).counts())
                .containsEntry(Counter.PARTIAL_HITS, 11L)
                .containsEntry(Counter.PARTIALS_STORED, 0L);
        assertThat(compare(query.formatted("sum(id), count(*)")).counts())
                .containsEntry(Counter.PARTIAL_HITS, 11L)
                .containsEntry(Counter.PARTIALS_STORED, 11L);
        assertThat(compare(query.replace("> 0", "> 1").formatted("count(*)")).count(Counter.PARTIAL_HITS))
                .isZero();
        if (!format.equals("orc")) {
            sql("DELETE FROM " + table + " WHERE id IN (1, 2)");
            assertThat(compare(all).counts())
                    .containsEntry(Counter.PARTIAL_HITS, 50L)
                    .containsEntry(Counter.PARTIALS_STORED, 5L);
        }
    }

    @Test
    void manySmallFilesAreAggregatedApartOnlyInASecondRun() {
        String table = TestSpark.with(
                "spark.sql.files.maxRecordsPerFile",
                "10",
                () -> create("parquet", "SELECT id crowded FROM range(0, 1200, 1, 1)"));
        String query = "SELECT sum(crowded) FROM " + table;
        for (long stored : new long[] {0, 121, 1}) {
            assertThat(compare(query).count(Counter.PARTIALS_STORED)).isEqualTo(stored);
            sql("INSERT INTO " + table + " VALUES (7)");
            TestSpark.settle();
        }
    }

    private static Object cached(String query) {
        compare(query);
        TestSpark.Run warm = compare(query);
        assertThat(warm.count(Counter.RESULT_HITS))
                .as("%s: %s", query, explain(query))
                .isEqualTo(1);
        return warm.value();
    }

    private static String explain(String query) {
        return SPARK.sql("EXPLAIN " + query).first().getString(0);
    }

    private static long count(Counter counter, Runnable work) {
        long before = SparkNode.get().cache().counters().get(counter);
        work.run();
        return SparkNode.get().cache().counters().get(counter) - before;
    }

    private static final class Shared {
        static final String TABLE = create("iceberg", ROWS);
    }
}
