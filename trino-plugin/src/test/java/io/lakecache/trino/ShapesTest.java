package io.lakecache.trino;

import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.trino.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables of many small files or many deletes, and filters that are true of long runs of rows. */
class ShapesTest {
    private static final int FILES = 100 * Runtime.getRuntime().availableProcessors();

    @Test
    void smallFilesAreReadInBundles() {
        String table = smallFiles("f");
        TestLake.RUNNER.execute(
                TestLake.LAKE, "SELECT * FROM TABLE(system.cache_select('SELECT * FROM " + table + "'))");
        String query = "SELECT count(*), sum(id), count(DISTINCT \"$path\") FROM " + table + " WHERE id % 7 = 3";
        TestLake.Run first = compare(query);
        assertThat(splits(first)).isLessThan(FILES * 9 / 10);
        assertThat(first.count(Counter.BLOCK_FETCHES)).as("after the warm-up").isZero();
        assertThat(cached(query).count(Counter.PREDICATE_HITS)).isEqualTo(FILES);
        assertThat(compare("SELECT count(*) FROM (SELECT * FROM " + table + " LIMIT 990)")
                        .value())
                .isEqualTo(990L);

        TestLake.RUNNER.execute(TestLake.LAKE, "UPDATE " + table + " SET id = -id WHERE id % 50 = 3");
        assertThat(compare("SELECT count_if(id < 0), count(*) FROM " + table)
                        .result()
                        .getMaterializedRows()
                        .getFirst()
                        .getFields())
                .containsExactly(FILES / 5L, FILES * 10L);
        cached(query);
    }

    @Test
    void bucketedScansKeepTheirSplits() {
        String table = smallFiles("bucket(id, 20)");
        Session bucketed = Session.builder(TestLake.LAKE)
                .setSystemProperty("table_scan_node_partitioning_min_bucket_to_task_ratio", "0")
                .build();
        TestLake.Run run = cached(bucketed, "SELECT id, count(*) FROM " + table + " WHERE id % 3 = 1 GROUP BY id");
        assertThat(splits(run)).isGreaterThanOrEqualTo((int) run.count(Counter.PREDICATE_HITS));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aHitReadsNoDeleteFileAgain(int formatVersion) {
        String table = TestLake.createNumbers("PARQUET", formatVersion);
        String query = "SELECT count(*), sum(id) FROM " + table + " WHERE v % 100 = 7";
        for (int divisor : new int[] {3, 11}) {
            outside("DELETE FROM %s WHERE id %% %d = 0".formatted(table, divisor));
            TestLake.Run warm = cached(query);
            assertThat(warm.count(Counter.BLOCK_HIT_BYTES))
                    .as("the bytes of planning alone")
                    .isLessThanOrEqualTo(
                            compare(query.replace("= 7", "= 7 AND id < 0")).count(Counter.BLOCK_HIT_BYTES));
        }
    }

    @Test
    void rowsWithinALongRunOfMatchesAreStillFiltered() {
        String table = newName();
        outside(
                "CREATE TABLE %s AS SELECT n id FROM TABLE(sequence(start => 0, stop => 299999)) t(n)".formatted(table),
                "DELETE FROM %s WHERE id %% 1000 = 1".formatted(table));
        String query = "SELECT count(*), sum(id) FROM " + table + " WHERE id + 1 <= 70000 AND id * 2 <> 100000";
        cached(query);
        assertThat(cached(query).count(Counter.SKIPPED_ROWS)).isBetween(190_000L, 230_000L);
    }

    private static String smallFiles(String partitioning) {
        String table = newName();
        outside("CREATE TABLE %s (id bigint, f bigint) WITH (partitioning = ARRAY['%s'])"
                .formatted(table, partitioning));
        int perCommit = partitioning.equals("f") ? 100 : 20;
        for (int first = 0; first < FILES; first += perCommit) {
            outside("INSERT INTO %s SELECT n, n / 10 FROM UNNEST(sequence(%d, %d)) t(n)"
                    .formatted(table, first * 10, (first + perCommit) * 10 - 1));
        }
        return table;
    }

    private static int splits(TestLake.Run run) {
        return run.result().getStatementStats().orElseThrow().getTotalSplits();
    }
}
