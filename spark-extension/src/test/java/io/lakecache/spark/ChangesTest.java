package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.HOME;
import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.cached;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.createNumbers;
import static io.lakecache.spark.TestSpark.settle;
import static io.lakecache.spark.TestSpark.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.spark.TestSpark.Run;
import io.lakecache.spark.node.SparkNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.Spark3Util;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables change under a cached filter. {@code P} matches one row in each of ten files. */
class ChangesTest {
    private static final String P = "v % 10000 = 1";
    private static final String MERGE_ON_READ =
            "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read'";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iceberg",
                "iceberg TBLPROPERTIES (" + MERGE_ON_READ + ")",
                "delta",
                "delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
            })
    void rewritesUnderACachedFilterLoseNoRow(String using) {
        String t = createNumbers(using);
        write(t, "UPDATE $t SET s = 'b' WHERE " + P, 100_000, 5_000_050_000L, 10, 0);
        write(
                t,
                "MERGE INTO $t x USING (SELECT id FROM $t WHERE " + P + ") n ON x.id = n.id AND x." + P
                        + " WHEN MATCHED AND n.id > 50000 THEN UPDATE SET s = 'c'",
                100_000,
                5_000_050_000L,
                5,
                5);
        write(
                t,
                using.startsWith("delta")
                        ? "OPTIMIZE $t"
                        : "CALL lake.system.rewrite_data_files(table => '$t', where => 'v > 0', options => map('rewrite-all', 'true'))",
                100_000,
                5_000_050_000L,
                5,
                5);
        write(t, "DELETE FROM $t WHERE " + P, 99_990, 4_999_599_990L, 0, 0);
        assertThat(cached(count(t, P)).value()).isEqualTo(0L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iceberg TBLPROPERTIES (" + MERGE_ON_READ + ")",
                "iceberg TBLPROPERTIES ('format-version' = '3', " + MERGE_ON_READ + ")",
                "iceberg TBLPROPERTIES ('write.format.default' = 'orc', " + MERGE_ON_READ + ")",
                "delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = 'id')"
            })
    void entriesSurviveDeletesAppendsAndTimeTravel(String using) {
        String t = createNumbers(using);
        boolean delta = using.startsWith("delta");
        if (!delta) {
            sql("ALTER TABLE " + t + " CREATE BRANCH before");
        }
        String past = count(t + " VERSION AS OF " + (delta ? "0" : "'before'"), P);
        cached(count(t, P));
        sql("DELETE FROM " + t + " WHERE id = 1");
        assertNoMiss(compare(count(t, P)), 9);
        assertNoMiss(compare(past), 10);

        // Learnt while the row is deleted, and then asked about the time when it was not.
        assertThat(cached(count(t, "v % 20000 = 1")).value()).isEqualTo(4L);
        assertNoMiss(compare(past.replace(P, "v % 20000 = 1")), 5);

        sql("DELETE FROM " + t + " WHERE id % 3 = 2");
        assertNoMiss(compare(count(t, P)), 6);
        compare(count(t, "v % 2 = 0"));
        compare(count(t, "v % 2 = 0"));

        sql("INSERT INTO " + t + " VALUES (100001, 1, 100001, 'a')");
        Run appended = compare(count(t, P));
        assertThat(appended.value()).isEqualTo(7L);
        assertThat(appended.count(Counter.PREDICATE_MISSES))
                .as("only the new file is scanned")
                .isEqualTo(1);
    }

    /** A session with the block cache off parses each manifest itself. */
    @Test
    void parsedManifestsFollowUpgradesAndRewrites() {
        String t = "remote.db." + TestSpark.newName("parquet");
        sql("CREATE TABLE " + t + " USING iceberg PARTITIONED BY (g, b) TBLPROPERTIES (" + MERGE_ON_READ
                + ") AS SELECT id, int(id % 3) g, binary(string(id % 2)) b FROM range(60)");
        for (String change : List.of(
                "DELETE FROM $t WHERE id = 7",
                "ALTER TABLE $t ALTER COLUMN g TYPE bigint",
                "ALTER TABLE $t SET TBLPROPERTIES ('format-version' = '3')",
                "INSERT INTO $t VALUES (100, 1, binary('0'))",
                "DELETE FROM $t WHERE g = 2")) {
            sql(change.replace("$t", t));
            TestSpark.settle();
            for (String query : List.of("SELECT * FROM $t WHERE g = 1 AND id > 3", "SELECT * FROM $t.entries")) {
                Supplier<List<String>> rows =
                        () -> SPARK.sql(query.replace("$t", t)).toJSON().collectAsList();
                List<String> stock = TestSpark.with("spark.lakecache.blockCache.enabled", "false", rows);
                assertThat(rows.get()).containsExactlyInAnyOrderElementsOf(stock);
                Counters counters = SparkNode.get().cache().counters();
                long hits = counters.get(Counter.METADATA_HITS);
                assertThat(rows.get()).containsExactlyInAnyOrderElementsOf(stock);
                assertThat(counters.get(Counter.METADATA_HITS)).isGreaterThan(hits);
            }
        }
        assertThat(compare(count(t, "true")).value()).isEqualTo(40L);
    }

    @Test
    void equalityDeletesMaskCachedRows() throws Exception {
        String t = createNumbers("iceberg");
        cached(count(t, P));
        // A data file with just the first column has the layout of a delete file.
        String keys = create("iceberg", "SELECT /*+ COALESCE(1) */ id FROM VALUES 1L, 30001L, 77L AS n(id)");
        org.apache.spark.sql.Row file = SPARK.sql("SELECT file_path, file_size_in_bytes FROM " + keys + ".files")
                .head();
        Table table = Spark3Util.loadIcebergTable(SPARK, t);
        table.newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(table.spec())
                        .ofEqualityDeletes(1)
                        .withPath(file.getString(0))
                        .withFileSizeInBytes(file.getLong(1))
                        .withRecordCount(3)
                        .build())
                .commit();
        sql("REFRESH TABLE " + t);

        assertNoMiss(compare(count(t, P)), 8);
        assertThat(cached("SELECT max(s), count(*) FROM " + t + " WHERE v % 10000 = 77")
                        .rows()
                        .get(0)
                        .getLong(1))
                .isEqualTo(9);
        sql("INSERT INTO " + t + " VALUES (1, 1, 1, 'again')");
        assertThat(cached(count(t, P)).value()).isEqualTo(9L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"iceberg", "delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"})
    void aColumnIsNotKnownByItsName(String using) {
        String t = create(using, "SELECT id a, id * 2 b FROM range(100)");
        String query = "SELECT * FROM " + t + " WHERE a % 50 = 2 OR a IS NULL";
        cached(query);
        sql("ALTER TABLE " + t + " RENAME COLUMN a TO c", "ALTER TABLE " + t + " RENAME COLUMN b TO a");
        assertThat(cached(query).rows()).hasSize(4);
        sql("ALTER TABLE " + t + " DROP COLUMN a", "ALTER TABLE " + t + " ADD COLUMN a bigint");
        assertThat(cached(query).rows()).hasSize(100);
    }

    @Test
    void filesReplacedOrRemovedBehindSparksListingAreNoticed() throws IOException {
        Path file = Files.writeString(
                Files.createDirectories(HOME.resolve("warehouse/replaced")).resolve("u.csv"), "10\n20\n30\n");
        settle();
        sql("CREATE TABLE replaced (x int) USING csv LOCATION '" + file.getParent() + "'");
        String sum = "SELECT sum(x) FROM replaced WHERE x % 100 > 0";
        assertThat(cached(sum).value()).isEqualTo(60L);
        assertThat(cached(count("replaced", "x = 21")).value()).isEqualTo(0L);

        for (int first = 11; first <= 12; first++) {
            Files.writeString(file, first + "\n21\n31\n");
            assertThat(compare(sum).value())
                    .as("the same length, within a second")
                    .isEqualTo(52L + first);
        }
        settle();
        assertThat(cached(sum).value()).isEqualTo(64L);
        assertThat(cached(count("replaced", "x = 21")).value()).isEqualTo(1L);

        Files.delete(file);
        assertThatThrownBy(() -> sql(sum)).hasMessageContaining("FILE_NOT_EXIST");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iceberg TBLPROPERTIES (" + MERGE_ON_READ + ")",
                "delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
            })
    @Tag("slow")
    void randomHistoriesEqualStock(String using) {
        Random random = new Random(Long.getLong("seed", 1));
        Supplier<String> rows =
                () -> "SELECT id, nullif(id * %d %% 301, 0) k, string(id * %d %% 1000) s FROM range(1, %d, 1, 1)"
                        .formatted(1 + random.nextInt(100), 1 + random.nextInt(100), 1000 + random.nextInt(9000));
        List<String> filters = Stream.of("k % 40 = #", "s LIKE '%#3' OR k IS NULL", "id BETWEEN #00 AND #99")
                .map(filter -> filter.replace("#", Integer.toString(1 + random.nextInt(9))))
                .toList();
        String t = create(using, rows.get());
        long hits = 0;
        for (int step = 0; step < 6; step++) {
            for (String filter : filters) {
                hits += Long.signum(compare("SELECT %s FROM %s WHERE %s"
                                .formatted(List.of("id", "k, s", "*").get(random.nextInt(3)), t, filter))
                        .count(Counter.PREDICATE_HITS));
            }
            sql(List.of(
                            "INSERT INTO " + t + " " + rows.get(),
                            "DELETE FROM " + t + " WHERE id % 7 = " + random.nextInt(7),
                            "UPDATE " + t + " SET k = k + 1 WHERE " + filters.get(random.nextInt(3)))
                    .get(random.nextInt(3)));
        }
        assertThat(hits).isEqualTo(15);
    }

    private static void write(String table, String statement, long count, long sum, long bs, long cs) {
        cached("SELECT * FROM " + table + " WHERE " + P);
        sql(statement.replace("$t", table));
        assertThat(SPARK.sql("SELECT array(count(*), sum(id), count_if(s = 'b'), count_if(s = 'c')) FROM " + table)
                        .head()
                        .getList(0))
                .as(statement)
                .containsExactly(count, sum, bs, cs);
    }

    private static void assertNoMiss(Run run, long expected) {
        assertThat(run.value()).isEqualTo(expected);
        assertThat(run.counts())
                .containsEntry(Counter.PREDICATE_MISSES, 0L)
                .doesNotContainEntry(Counter.PREDICATE_HITS, 0L);
    }

    private static String count(String table, String condition) {
        return "SELECT count(*) FROM " + table + " WHERE " + condition;
    }
}
