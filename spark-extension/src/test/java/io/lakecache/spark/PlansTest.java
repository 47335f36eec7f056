package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.cached;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.createNumbers;
import static io.lakecache.spark.TestSpark.sql;
import static io.lakecache.spark.TestSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.spark.TestSpark.Run;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.LakecacheScanExec;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What surrounds a scan: joins, limits, samples, users' functions, failures and streams. */
class PlansTest {
    private static final String PARQUET = createNumbers("parquet");
    private static final String ICEBERG = createNumbers("iceberg");
    private static final AtomicBoolean FAIL_ONCE = new AtomicBoolean();

    @Test
    void filesWithoutAMatchGetNoTask() {
        for (String table : List.of(PARQUET, ICEBERG)) {
            String none = "SELECT id FROM " + table + " WHERE v % 7 = 9";
            assertThat(tasks(none)).isPositive();
            assertThat(cached(none).count(Counter.SKIPPED_ROWS)).isEqualTo(100_000);
            assertThat(tasks(none)).isZero();
            assertThat(cached(none.replace("id", "count(*)")).value()).isEqualTo(0L);
            assertThat(SPARK.sql("EXPLAIN " + none).head().getString(0))
                    .contains("LakecacheScan last run [hits=10, learnt=0, skipped rows=100000");
        }
    }

    @Test
    void hitsAreMetricsOfThePlan() {
        String sql = "SELECT id FROM " + PARQUET + " WHERE v % 10000 = 2";
        cached(sql);
        Dataset<Row> query = SPARK.sql(sql);
        query.collectAsList();
        SparkPlan node = query.queryExecution()
                .executedPlan()
                .find(plan -> plan instanceof LakecacheScanExec)
                .get();
        assertThat(node.longMetric("lakecache.predicateCache.hits").value()).isEqualTo(10);
        assertThat(node.longMetric("lakecache.predicateCache.skippedRows").value())
                .isEqualTo(99_990);
        assertThat(node.children().head().longMetric("numOutputRows").value()).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void joinsAndSubqueriesAreNotCreditedToTheFilter(String adaptive) {
        for (String using : List.of("parquet PARTITIONED BY (g)", "iceberg PARTITIONED BY (g)")) {
            String t = createNumbers(using);
            String d = create("parquet", "SELECT id k, string(id) name FROM range(10)");
            String join = "SELECT count(*) FROM %s JOIN %s ON g = k WHERE name = '1' AND v %% 9999 = 1".formatted(t, d);
            with("spark.sql.adaptive.enabled", adaptive, () -> {
                Run pruned = cached(join);
                assertThat(pruned.count(Counter.SKIPPED_ROWS))
                        .as("one partition of ten")
                        .isBetween(9_000L, 11_000L);
                assertThat(cached("SELECT count(*) FROM " + t + " WHERE v % 9999 = 1")
                                .value())
                        .isEqualTo(11L);
                String subquery =
                        "SELECT count(*) FROM %s WHERE v %% 9999 = 1 AND id > (SELECT max(k) FROM %s)".formatted(t, d);
                assertThat(cached(subquery).value()).isEqualTo(10L);
                sql("INSERT INTO " + d + " VALUES (50000, 'x')");
                assertThat(cached(subquery).value()).isEqualTo(5L);
                return pruned;
            });
        }
    }

    @Test
    void bucketedTablesKeepTheirBuckets() {
        String t = create("parquet CLUSTERED BY (id) INTO 8 BUCKETS", "SELECT id FROM range(0, 1000, 1, 1)");
        String join =
                "SELECT /*+ MERGE(a) */ a.id FROM %1$s a JOIN %1$s b ON a.id = b.id WHERE a.id %% 400 = 1".formatted(t);
        assertThat(cached(join).rows()).hasSize(3);
        assertThat(SPARK.sql("EXPLAIN " + join).head().getString(0)).doesNotContain("Exchange");
    }

    @Test
    void seededSamplesAndRowNumbersDoNotChange() {
        for (String table : List.of(PARQUET, ICEBERG)) {
            String filter = "id > 60000 AND v % 50 = 3 OR v % 7 = 8";
            cached("SELECT id FROM " + table + " WHERE " + filter);
            for (int run = 0; run < 2; run++) {
                compare(() -> SPARK.table(table).filter(filter).sample(0.5, 42).select("id"));
                compare(() -> SPARK.table(table)
                        .filter(filter)
                        .select(functions.col("id"), functions.monotonically_increasing_id(), functions.rand(7)));
                compare("SELECT id FROM " + table + " WHERE rand(1) < 0.5 AND (" + filter + ")");
                compare("SELECT id FROM " + table + " TABLESAMPLE (10 PERCENT) REPEATABLE (3) WHERE " + filter);
            }
        }
    }

    @Test
    void aUsersFunctionIsNotCached() {
        for (long add = 1; add <= 2; add++) {
            long added = add;
            SPARK.udf().register("f", (UDF1<Long, Long>) value -> value + added, DataTypes.LongType);
            assertThat(compare("SELECT id FROM " + PARQUET + " WHERE f(v) = 5").value())
                    .isEqualTo(5 - added);
        }
    }

    @Test
    void aLimitOrARetriedTaskLeavesNoFalseEntry() {
        SPARK.udf()
                .register(
                        "flaky",
                        (UDF1<Long, Long>) id -> {
                            if (id > 40_000 && FAIL_ONCE.getAndSet(false)) {
                                throw new IllegalStateException("once");
                            }
                            return id;
                        },
                        DataTypes.LongType);
        for (String table : List.of(PARQUET, ICEBERG)) {
            assertThat(SPARK.sql("SELECT id FROM " + table + " WHERE v % 1000 = 4")
                            .takeAsList(1))
                    .hasSize(1);
            assertThat(cached("SELECT count(*) FROM " + table + " WHERE v % 1000 = 4")
                            .value())
                    .isEqualTo(100L);

            FAIL_ONCE.set(true);
            assertThat(SPARK.sql("SELECT flaky(id) FROM " + table + " WHERE v % 1000 = 5")
                            .collectAsList())
                    .hasSize(100);
            assertThat(FAIL_ONCE).isFalse();
            assertThat(compare("SELECT id FROM " + table + " WHERE v % 1000 = 5")
                            .counts())
                    .containsEntry(Counter.PREDICATE_HITS, 10L);
        }
    }

    @Test
    void streamsAndChangeFeedsRunAsStock() throws Exception {
        String t = create("delta TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')", "SELECT id FROM range(1000)");
        cached("SELECT id FROM " + t + " WHERE id % 100 = 1");
        sql("DELETE FROM " + t + " WHERE id = 1");
        assertThat(compare("SELECT id, _change_type FROM table_changes('" + t + "', 0) WHERE id % 100 = 1")
                        .counts())
                .containsEntry(Counter.PREDICATE_HITS, 0L)
                .containsEntry(Counter.PREDICATE_MISSES, 0L);

        long lookUps = SparkNode.get().cache().counters().get(Counter.PREDICATE_MISSES);
        StreamingQuery stream = SPARK.readStream()
                .table(t)
                .filter("id % 100 = 1")
                .writeStream()
                .format("memory")
                .queryName("streamed")
                .trigger(Trigger.AvailableNow())
                .start();
        stream.awaitTermination();
        assertThat(SPARK.table("streamed").count()).isEqualTo(9);
        assertThat(SparkNode.get().cache().counters().get(Counter.PREDICATE_MISSES))
                .isEqualTo(lookUps);
    }

    @Test
    void aListedFileSystemGetsTheBlockCache() {
        String sql = "SELECT sum(id) FROM parquet.`viewfs://test/data/warehouse/" + PARQUET + "`";
        Counters counters = SparkNode.get().cache().counters();
        with("spark.lakecache.blockCache.enabled", "false", () -> compare(sql));
        long fetched = counters.get(Counter.BLOCK_FETCHED_BYTES);
        compare(sql);
        assertThat(counters.get(Counter.BLOCK_FETCHED_BYTES) - fetched).isGreaterThan(100_000);
        assertThat(compare(sql).counts())
                .containsEntry(Counter.BLOCK_FETCHED_BYTES, 0L)
                .doesNotContainEntry(Counter.BLOCK_HIT_BYTES, 0L);
    }

    private static int tasks(String sql) {
        return SPARK.sql(sql).queryExecution().toRdd().getNumPartitions();
    }
}
