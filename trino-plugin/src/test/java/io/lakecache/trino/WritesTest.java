package io.lakecache.trino;

import static io.lakecache.trino.TestLake.LAKE;
import static io.lakecache.trino.TestLake.NODE;
import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.createNumbers;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.trino.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stock connector's features work through the wrapper, and a cached filter costs a rewrite no row. */
class WritesTest {
    private static final String P = "v % 10000 = 1";

    @ParameterizedTest
    @CsvSource({"PARQUET, 2", "ORC, 3"})
    void rewritesUnderACachedFilterLoseNoRow(String format, int version) {
        String t = createNumbers(format, version);
        String totals = "SELECT ARRAY[count(*), sum(id), count_if(s = 'b'), count_if(s = 'c')] FROM " + t;

        write(t, "UPDATE $t SET s = 'b' WHERE " + P);
        assertThat(compare(totals).value()).isEqualTo(List.of(100_000L, 5_000_050_000L, 10L, 0L));

        write(
                t,
                "MERGE INTO $t USING (SELECT id FROM $t WHERE " + P + ") n ON $t.id = n.id AND " + P
                        + " WHEN MATCHED AND n.id > 50000 THEN UPDATE SET s = 'c'");
        assertThat(compare(totals).value()).isEqualTo(List.of(100_000L, 5_000_050_000L, 5L, 5L));

        cached("SELECT * FROM " + t + " WHERE " + P);
        RUNNER.execute(LAKE, "ALTER TABLE " + t + " EXECUTE optimize WHERE g < 100 AND g >= 0");
        assertThat(compare("SELECT count(DISTINCT \"$path\") FROM " + t).value())
                .isEqualTo(1L);
        assertThat(compare(totals).value()).isEqualTo(List.of(100_000L, 5_000_050_000L, 5L, 5L));

        write(t, "DELETE FROM $t WHERE " + P);
        assertThat(compare(totals).value()).isEqualTo(List.of(99_990L, 4_999_599_990L, 0L, 0L));
        assertThat(cached("SELECT count(*) FROM " + t + " WHERE " + P).value()).isEqualTo(0L);
    }

    @Test
    void viewsMetadataTablesFunctionsAndStatisticsWork() {
        String t = newName();
        RUNNER.execute(
                LAKE,
                "CREATE TABLE %s WITH (partitioning = ARRAY['bucket(n, 4)', 'p']) AS SELECT n, n %% 3 p FROM UNNEST(sequence(1, 1000)) AS x(n)"
                        .formatted(t));
        RUNNER.execute(LAKE, "CREATE VIEW %1$s_view AS SELECT * FROM %1$s WHERE n %% 100 = 1".formatted(t));
        RUNNER.execute(LAKE, "ANALYZE " + t);
        cached("SELECT * FROM " + t + "_view");
        cached("SELECT * FROM " + t + " WHERE p = 1 AND (n + p) % 100 = 1");
        compare("SHOW STATS FOR " + t);
        compare("SELECT system.bucket(n, 4) FROM " + t);
        for (String metadata :
                List.of("files", "partitions", "snapshots", "history", "manifests", "refs", "properties")) {
            assertThat(compare("SELECT count(*) FROM \"%s$%s\"".formatted(t, metadata))
                            .value())
                    .isNotEqualTo(0L);
        }
        long first = (long)
                RUNNER.execute(LAKE, "SELECT min_by(snapshot_id, committed_at) FROM \"%s$snapshots\"".formatted(t))
                        .getOnlyValue();
        RUNNER.execute(LAKE, "INSERT INTO " + t + " VALUES (1001, 1)");
        long last = (long) RUNNER.execute(LAKE, "SELECT snapshot_id FROM \"%s$refs\"".formatted(t))
                .getOnlyValue();
        assertThat(compare("SELECT n FROM TABLE(system.table_changes('test', '%s', %s, %s))".formatted(t, first, last))
                        .value())
                .isEqualTo(1001L);
        RUNNER.execute(LAKE, "CALL system.unregister_table('test', '%s')".formatted(t));
    }

    @Test
    void bucketedExecutionSeesTheStockSplits() {
        String t = newName();
        outside(
                "CREATE TABLE %s WITH (partitioning = ARRAY['bucket(n, 16)']) AS SELECT n FROM UNNEST(sequence(1, 1000)) AS x(n)"
                        .formatted(t));
        Session bucketed = Session.builder(LAKE)
                .setSystemProperty("join_distribution_type", "PARTITIONED")
                .setSystemProperty("use_table_scan_node_partitioning", "true")
                .setSystemProperty("table_scan_node_partitioning_min_bucket_to_task_ratio", "0")
                .build();
        String sql = "SELECT count(*) FROM %1$s a JOIN %1$s b ON a.n = b.n WHERE a.n %% 100 = 1".formatted(t);
        assertThat((String) RUNNER.execute(bucketed, "EXPLAIN " + sql).getOnlyValue())
                .contains("IcebergPartitioningHandle");
        assertThat(cached(bucketed, sql).value()).isEqualTo(10L);
    }

    @Test
    void avroFilesPassThrough() {
        String t = newName();
        outside("CREATE TABLE %s WITH (format = 'AVRO') AS SELECT n FROM UNNEST(sequence(1, 1000)) AS x(n)"
                .formatted(t));
        compare("SELECT n FROM " + t + " WHERE n % 100 = 1");
        assertThat(compare("SELECT n FROM " + t + " WHERE n % 100 = 1").counts())
                .containsEntry(Counter.PREDICATE_HITS, 0L)
                .containsEntry(Counter.BLOCK_FETCHED_BYTES, 0L);
    }

    private static void write(String table, String statement) {
        cached("SELECT * FROM " + table + " WHERE " + P);
        long before = NODE.counters().get(Counter.PREDICATE_HITS);
        RUNNER.execute(LAKE, statement.replace("$t", table));
        assertThat(NODE.counters().get(Counter.PREDICATE_HITS))
                .as("hits of %s", statement)
                .isGreaterThan(before);
    }
}
