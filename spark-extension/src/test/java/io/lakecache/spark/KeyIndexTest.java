package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.spark.node.SparkNode;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Key indexes. No filter here runs often enough to be learnt. */
class KeyIndexTest {
    private static final String MIN_RUNS = "spark.lakecache.predicateCache.minRuns";
    private static final String ROWS = "SELECT id * 7919 % 300007 id, id % 10 g, uuid() s FROM range(1, 300007, 1, 3)";

    @BeforeEach
    void neverLearn() {
        TestSpark.SPARK.conf().set(MIN_RUNS, "100");
    }

    @AfterEach
    void learn() {
        TestSpark.SPARK.conf().set(MIN_RUNS, "1");
    }

    @ParameterizedTest
    @CsvSource({"delta, LOCAL", "parquet, CLOUD_NATIVE", "orc, MEMORY"})
    void keysAreFoundInEveryFormat(String format, String persistence) {
        String table = create(format, ROWS);
        sql("CREATE KEY INDEX ON %s (id) PROPERTIES('persistent_index_type' = '%s')".formatted(table, persistence));
        assertThat(found(table + " WHERE id = 5")).hasSize(1);
        assertThat(found(table + " WHERE id IN (-1, 400000, 299999)")).hasSize(1);
        assertThat(compare("SELECT count(*) FROM " + table + " WHERE id = 5 OR g = 0")
                        .count(Counter.INDEX_HITS))
                .isZero();
        sql("DROP KEY INDEX ON " + table);
        assertThat(compare("SELECT * FROM " + table + " WHERE id = 5").count(Counter.INDEX_HITS))
                .isZero();
    }

    @Test
    void joinsAndWritesUseTheIndexAndNewFilesGetIntoIt() throws InterruptedException {
        String table = create(
                "iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read')",
                ROWS);
        sql(
                "create key index if not exists on " + table + " (ID)",
                "CREATE KEY INDEX IF NOT EXISTS ON " + table + " (g)");
        assertThat(TestSpark.SPARK.sql("SHOW KEY INDEXES").collectAsList().toString())
                .contains(table + ",id,LOCAL");
        assertThat(found(table + " JOIN VALUES (8L), (9L), (NULL) n(k) ON id = k"))
                .hasSize(2);

        Object before = TestSpark.SPARK
                .sql("SELECT snapshot_id FROM " + table + ".refs")
                .first()
                .get(0);
        for (String write : List.of(
                "DELETE FROM %s WHERE id = 5",
                "MERGE INTO %s USING (VALUES (6L), (999999L) v(k)) ON id = k WHEN MATCHED THEN UPDATE SET id = 7 WHEN NOT MATCHED THEN INSERT (id, g, s) VALUES (k, 0, '')",
                "MERGE INTO %s USING (VALUES (10L), (11L) v(k)) ON id = k WHEN MATCHED AND k = 10 THEN DELETE")) {
            long hits = SparkNode.get().cache().counters().get(Counter.INDEX_HITS);
            sql(write.formatted(table));
            assertThat(SparkNode.get().cache().counters().get(Counter.INDEX_HITS))
                    .as(write)
                    .isGreaterThan(hits);
        }
        assertThatThrownBy(() -> sql(
                        "MERGE INTO %s USING (VALUES (12L), (12L) v(k)) ON id = k WHEN MATCHED THEN UPDATE SET g = 1"
                                .formatted(table)))
                .hasMessageContaining("MERGE_CARDINALITY_VIOLATION");
        assertThat(found(table + " VERSION AS OF " + before + " WHERE id = 5")).hasSize(1);
        assertThat(compare("SELECT count(*) FROM " + table).value()).isEqualTo(300_005L);

        String query = "SELECT * FROM " + table + " WHERE id IN (5, 6, 7, 10, 11, 999999)";
        Instant deadline = Instant.now().plusSeconds(60);
        while (compare(query).count(Counter.INDEX_MISSES) > 0) {
            assertThat(Instant.now())
                    .as("new files are indexed in the background")
                    .isBefore(deadline);
            Thread.sleep(200);
        }
        assertThat(compare(query).rows()).hasSize(4);
        assertThatThrownBy(() ->
                        sql("CREATE KEY INDEX ON " + table + " (id) PROPERTIES('enable_persistent_index' = 'maybe')"))
                .hasMessageContaining("enable_persistent_index must be");
        sql("DROP KEY INDEX ON " + table, "DROP KEY INDEX IF EXISTS ON " + table);
    }

    private static List<?> found(String from) {
        TestSpark.Run run = compare("SELECT * FROM " + from);
        assertThat(run.count(Counter.SKIPPED_ROWS))
                .as("%s: %s", from, run.counts())
                .isGreaterThanOrEqualTo(200_000);
        assertThat(run.count(Counter.INDEX_MISSES)).isZero();
        return run.rows();
    }
}
