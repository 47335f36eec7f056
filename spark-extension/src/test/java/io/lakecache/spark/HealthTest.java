package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Table health, compaction, the gate on writes, and the memory tracker. */
class HealthTest {
    private static final String ODD = "'it\\'s $' || '{env:HOME}'";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')",
                "delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
            })
    void compactionTakesTheWorstPartitionsAndIndexesTheirNewFiles(String using) {
        String table = untidy(using + " PARTITIONED BY (p)");
        sql("DELETE FROM %s WHERE id = 1".formatted(table), "CREATE KEY INDEX ON %s (id)".formatted(table));
        String all = "SELECT * FROM " + table;
        List<Row> before = SPARK.sql(all).collectAsList();
        assertThat(health(table)).containsExactly("[4,3,1]", "[2,2,0]", "[0,1,0]");
        assertThat(SPARK.sql(
                                "SELECT disk_bytes FROM lakecache.system.cache_usage WHERE layer = 'keyIndex' AND endswith(table_name, '%s')"
                                        .formatted(table))
                        .first()
                        .getLong(0))
                .isPositive();

        assertThat(SPARK.sql("COMPACT TABLE %s ABOVE SCORE 2".formatted(table))
                        .drop("warmed_bytes")
                        .first())
                .hasToString("[1,3,1]");

        assertThat(health(table)).containsExactly("[2,2,0]", "[0,1,0]", "[0,1,0]");
        assertThat(compare(all).rows()).containsExactlyInAnyOrderElementsOf(before);
        TestSpark.Run lookUp = compare(all + " WHERE id = 21");
        assertThat(lookUp.count(Counter.INDEX_HITS)).isPositive();
        assertThat(lookUp.count(Counter.INDEX_MISSES)).isZero();
        sql("DROP KEY INDEX ON " + table);
    }

    @Test
    void aTransformedPartitionIsCompactedAndGatedByItself() {
        String table = create(
                "iceberg PARTITIONED BY (days(t), bucket(4, id))", "SELECT 1L id, TIMESTAMP '2027-01-01 12:00:00' t");
        String insert = "INSERT INTO " + table + " VALUES (1, TIMESTAMP '2027-01-0%s 13:00:00')";
        sql(insert.formatted(1), insert.formatted(1));

        assertThatThrownBy(() -> gated(insert.formatted(1))).hasStackTraceContaining("health score of 3");
        gated(insert.formatted(2));
        gated(insert.formatted(2));
        sql("COMPACT TABLE %s ABOVE SCORE 2 PROPERTIES('parallelism' = '2')".formatted(table));
        assertThat(health(table)).containsExactly("[2,2,0]", "[0,1,0]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg TBLPROPERTIES ('write.update.mode' = 'merge-on-read')", "delta", "parquet"})
    void onlyWritesToAnUnhealthyPartitionAreRefused(String using) {
        String table = untidy(using + " PARTITIONED BY (p)");

        assertThatThrownBy(() -> gated("INSERT INTO %s VALUES (7, %s), (9, 'one')".formatted(table, ODD)))
                .hasStackTraceContaining("Lakecache refuses the write, because the partition p=it");
        if (using.startsWith("iceberg")) {
            assertThatThrownBy(() -> gated("UPDATE %s SET id = 7 WHERE id = 1".formatted(table)))
                    .hasStackTraceContaining("health score of 3");
        }
        if (using.equals("delta")) {
            String path = TestSpark.HOME.resolve("warehouse").resolve(table).toString();
            Dataset<Row> rows = SPARK.sql("SELECT 7 id, %s p".formatted(ODD));
            assertThatThrownBy(() -> gated(
                            () -> rows.write().format("delta").mode("append").save(path)))
                    .hasStackTraceContaining("health score of 3");
            assertThatThrownBy(() -> gated(() -> SPARK.readStream()
                            .table(table)
                            .writeStream()
                            .trigger(Trigger.AvailableNow())
                            .option("checkpointLocation", path + "-stream")
                            .format("delta")
                            .start(path)
                            .processAllAvailable()))
                    .hasStackTraceContaining("health score of 3");
        }
        gated("INSERT INTO %s VALUES (8, NULL)".formatted(table));
        assertThat(compare("SELECT sum(id) FROM %s WHERE id BETWEEN 7 AND 9".formatted(table))
                        .value())
                .isEqualTo(8L);
    }

    @Test
    void whatCannotBeCompactedIsNamed() {
        String table = create("parquet", "SELECT 1 id");

        assertThatThrownBy(() -> sql("COMPACT TABLE " + table)).hasMessageContaining("Iceberg");
        assertThatThrownBy(() -> sql("SHOW TABLE HEALTH FOR nowhere")).hasMessageContaining("nowhere");
    }

    /** Three partitions, of three files, two and one. */
    private static String untidy(String using) {
        String rows = "SELECT /*+ REPARTITION(1) */ * FROM VALUES %s u(id, p)";
        String table = create(using, rows.formatted("(1, %1$s), (2, %1$s), (3, NULL), (4, 'one')".formatted(ODD)));
        sql(
                "INSERT INTO %s %s".formatted(table, rows.formatted("(11, %s), (12, NULL)".formatted(ODD))),
                "INSERT INTO %s VALUES (21, %s)".formatted(table, ODD));
        TestSpark.settle();
        return table;
    }

    private static void gated(String write) {
        gated(() -> sql(write));
    }

    private static void gated(Runnable write) {
        TestSpark.with("spark.lakecache.tableHealth.refuseScore", "2", () -> {
            write.run();
            return write;
        });
    }

    private static List<String> health(String table) {
        return SPARK
                .sql("SHOW TABLE HEALTH FOR " + table)
                .select("score", "data_files", "delete_files")
                .collectAsList()
                .stream()
                .map(Row::toString)
                .toList();
    }
}
