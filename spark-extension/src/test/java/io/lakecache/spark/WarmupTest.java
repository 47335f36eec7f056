package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.warmup.LakecacheParser;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The tables lie under {@code viewfs}, which has the block cache. */
@Timeout(60)
class WarmupTest {
    private static final String WIDE =
            "SELECT id, sha2(string(id), 512) wide, md5(string(id)) narrow, id % 1000 v FROM range(0, 200000, 1, 1)";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parquet",
                "orc",
                "iceberg",
                "iceberg TBLPROPERTIES ('write.format.default' = 'orc', 'write.delete.mode' = 'merge-on-read')",
                "delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = 'true')"
            })
    void onlyTheNamedColumnsAreFetchedAndOnlyOnce(String using) {
        String table = create(using, WIDE);
        if (using.contains("TBLPROPERTIES")) {
            sql("DELETE FROM " + table + " WHERE id % 100 = 7", "ALTER TABLE " + table + " RENAME COLUMN v TO w");
            TestSpark.settle();
        }
        String statement = "cache /* two */ SELECT ID, `narrow` FROM " + table + ";";
        long fetched = counted(Counter.BLOCK_FETCHED_BYTES, () -> sql(statement));
        assertThat(fetchedBy("SELECT max(id + 1), max(narrow) FROM " + table)).isZero();
        assertThat(SPARK.sql(statement).head().json())
                .matches(
                        "\\{\"READ_CACHE_SIZE\":\"[\\d.]+MB\",\"WRITE_CACHE_SIZE\":\"0B\",\"AVG_WRITE_CACHE_TIME\":\"0s\",\"TOTAL_CACHE_USAGE\":\"[\\d.]+%\"}");
        assertThat(fetchedBy("SELECT max(wide) FROM " + table)).isGreaterThan(fetched);
    }

    /** With hazard 50. */
    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "csv", "iceberg", "delta"})
    void aFilterHitsOnItsFirstRun(String using) {
        String table = create(using, "SELECT id, id v FROM range(1, 100001, 1, 4)");
        sql("ALTER TABLE " + table + " ADD COLUMN c bigint");
        TestSpark.with("spark.lakecache.predicateCache.minRuns", "5", () -> {
            Dataset<Row> byNode = SPARK.sql("CACHE SELECT * FROM " + table
                    + " WHERE v % 10000 = 1 PROPERTIES(\"verbose\"=\"true\", \"priority\"=\"1\")");
            assertThat(byNode.columns()).startsWith("IP", "READ_CACHE_SIZE", "AVG_READ_CACHE_TIME");
            assertThat(byNode.head().getString(0)).isEqualTo("127.0.0.1");
            TestSpark.Run first = compare("SELECT sum(id), count(c) FROM " + table + " WHERE v % 10000 = 1");
            assertThat(first.count(Counter.ROW_HITS)).isPositive();
            assertThat(first.count(Counter.PREDICATE_MISSES)).isZero();
            return first;
        });
        assertThat(fetchedBy("SELECT count(*) FROM " + table + " WHERE c IS NULL"))
                .isZero();
    }

    @Test
    void errorsNameTheCauseAndThePosition() {
        String table = create("parquet", "SELECT 1 id");
        assertThatThrownBy(() -> sql("CACHE SELECT nope FROM " + table))
                .hasMessageContainingAll("`nope` cannot be resolved", "line 1 pos 13");
        assertThatThrownBy(() -> sql("CACHE SELECT *\nFROM nope"))
                .hasMessageContainingAll("`nope` cannot be found", "line 2 pos 5");
        assertThatThrownBy(() -> sql("SUBMIT TASK t AS CACHE SELECT * FROM nope"))
                .hasMessageContaining("`nope` cannot be found");
        assertThatThrownBy(() -> sql("CACHE SELECT * FROM lakecache.system.cache_statistics"))
                .hasMessageContaining("cannot be warmed");

        assertThat(SPARK.sql("CACHE SELECT * FROM " + table + " WHERE 1 = 0")
                        .head()
                        .getString(1))
                .isEqualTo("0B");
        String local = TestSpark.create("parquet", "SELECT 1 id");
        assertThat(SPARK.sql("CACHE SELECT * FROM " + local).head().getString(3))
                .contains("the block cache does not take");
    }

    @Test
    void otherStatementsKeepTheirParameters() throws Exception {
        assertThat(new LakecacheParser(SPARK.withActive(SparkSqlParser::new), () -> {})
                        .parsePlanWithParameters(
                                "SELECT :p",
                                new org.apache.spark.sql.catalyst.parser.NamedParameterContext(Scala.immutable(
                                        Map.<String, Expression>of("p", new Literal(42, DataTypes.IntegerType)))))
                        .toString())
                .contains("42");
    }

    @Test
    void aTaskRunsAsItsOwnerInItsPool() throws Exception {
        String table = create("parquet", "SELECT id FROM range(1000)");
        TestSpark.FORBIDDEN.add("bob " + table);
        List<String> pools = new CopyOnWriteArrayList<>();
        org.apache.spark.scheduler.SparkListener listener = new org.apache.spark.scheduler.SparkListener() {
            @Override
            public void onJobStart(org.apache.spark.scheduler.SparkListenerJobStart job) {
                pools.add(job.properties().getProperty("spark.scheduler.pool"));
            }
        };
        SPARK.sparkContext().addSparkListener(listener);
        String runs =
                "SELECT state, error_message, extra_message FROM lakecache.system.task_runs WHERE task_name = 'Hers'";
        try {
            CurrentUserContext.CURRENT_USER().set("bob");
            assertThatThrownBy(() -> sql("CACHE SELECT * FROM " + table)).hasMessageContaining("bob may not read");
            CurrentUserContext.CURRENT_USER().set("alice");
            assertThat(SPARK.sql(
                                    "SUBMIT TASK Hers PROPERTIES(\"resource_group\"=\"night\") SCHEDULE EVERY(INTERVAL 1 SECOND) AS CACHE SELECT id FROM "
                                            + table)
                            .head()
                            .json())
                    .isEqualTo("{\"TaskName\":\"Hers\",\"Status\":\"SUBMITTED\"}");
            await(runs, "SUCCESS,null,AlreadyCachedSize");
            assertThat(pools).contains("night");
            TestSpark.FORBIDDEN.add("alice " + table);
            await(runs, "FAILED,alice may not read");
        } finally {
            sql("DROP TASK IF EXISTS hers");
            CurrentUserContext.CURRENT_USER().remove();
            SPARK.sparkContext().removeSparkListener(listener);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "iceberg", "delta"})
    void preloadedTablesFollowCommits(String using) throws Exception {
        String table = create(using + " PARTITIONED BY (day)", "SELECT id, id % 2 day FROM range(0, 1000, 1, 1)");
        sql("ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES=\"" + table + "\"");
        String status = "SHOW PRELOAD CACHED STATUS WHERE table LIKE 't%' AND state = 'LOADED' AND partition = ";
        await(status + "'day=1'", "day=1");
        sql("INSERT INTO " + table + " VALUES (1000, 2)");
        TestSpark.settle();
        await(status + "'day=2'", "day=2");
        assertThat(SPARK.sql("SHOW EXTENDED PRELOAD CACHED STATUS").head().<Long>getAs("cached_bytes"))
                .isPositive();
        sql("ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES=''");
        assertThat(SPARK.sql("SHOW PRELOAD CACHED STATUS").count()).isZero();
        // Delta reads its log to plan the first query.
        sql("SELECT count(*) FROM " + table);
        assertThat(fetchedBy("SELECT sum(id + 1) FROM " + table)).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "iceberg", "json"})
    void clearingAndRules(String using) {
        String table = create(using, "SELECT id FROM range(1000)");
        String other = create(using, "SELECT id FROM range(1000)");
        sql(
                "CACHE SELECT * FROM " + table,
                "CACHE SELECT * FROM " + other,
                "CLEAR LAKECACHE BLOCK FOR TABLE " + table,
                "CREATE CACHE RULE DENY " + table);
        assertThat(fetchedBy("SELECT sum(id) FROM " + other)).isZero();
        String query = "SELECT sum(id) FROM " + table + " WHERE id % 100 = 1";
        assertThat(compare(query).count(Counter.PREDICATE_LEARNT)).isZero();
        assertThat(SPARK.sql("EXPLAIN " + query).head().getString(0)).contains("denied by a cache rule");
        assertThatThrownBy(() -> sql("CACHE SELECT * FROM " + table)).hasMessageContaining("A cache rule denies");
        sql("DROP CACHE RULE " + table);
        assertThat(fetchedBy(query)).isPositive();
    }

    private static String create(String using, String query) {
        String name = TestSpark.newName("");
        String table = using.startsWith("iceberg") ? "remote.db." + name : name;
        sql("CREATE TABLE %s USING %s %s AS %s"
                .formatted(
                        table,
                        using,
                        using.startsWith("iceberg") ? "" : "LOCATION 'viewfs://test/data/warehouse/" + name + "'",
                        query));
        TestSpark.settle();
        return table;
    }

    private static void await(String query, String expected) throws InterruptedException {
        while (!SPARK.sql(query).collectAsList().toString().contains(expected)) {
            Thread.sleep(100);
        }
    }

    private static long fetchedBy(String query) {
        return counted(Counter.BLOCK_FETCHED_BYTES, () -> compare(query));
    }

    private static long counted(Counter counter, Runnable work) {
        Counters counters = SparkNode.get().cache().counters();
        long before = counters.get(counter);
        work.run();
        return counters.get(counter) - before;
    }
}
