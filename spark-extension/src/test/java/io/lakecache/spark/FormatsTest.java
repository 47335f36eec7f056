package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.HOME;
import static io.lakecache.spark.TestSpark.SPARK;
import static io.lakecache.spark.TestSpark.cached;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.settle;
import static io.lakecache.spark.TestSpark.sql;
import static io.lakecache.spark.TestSpark.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.metrics.Counter;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.read.StoredForms;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters, types and readers in every format. */
class FormatsTest {
    private static final String ROWS = """
            SELECT id, IF(id % 7 = 0, NULL, id % 1000) k, concat('text ', id * 7919 % 10007) s, concat('{"a": ', id % 500, '}') j,
                CASE id % 1000 WHEN 1 THEN double('NaN') WHEN 2 THEN -0d ELSE id * 1d END d, array(id % 300, id % 301) a,
                IF(id % 11 = 0, NULL, named_struct('x', id % 400, 'y', named_struct('z', concat('x', id % 9)))) r,
                timestamp_seconds(1577836800 + id * 60) ts, id % 2 p
            FROM range(1, 10001, 1, 2)
            """;
    private static final String PARQUET = create("parquet", ROWS);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "parquet PARTITIONED BY (p)",
                "orc",
                "delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name')",
                "iceberg PARTITIONED BY (p)",
                "iceberg TBLPROPERTIES ('write.format.default' = 'orc')"
            })
    void filtersAreCachedAndOtherColumnsAreAddedLater(String using) {
        String table = create(using, ROWS);
        for (String filter : List.of(
                "s LIKE '%77%'",
                "k = 5 OR (id + p) % 999 = 0",
                "r.x = 7",
                "exists(a, e -> e = k AND e > 250)",
                "k IN (1, 5, 900) AND id > 10",
                "d = 0 OR isnan(d)")) {
            assertThat(cached("SELECT id, r FROM " + table + " WHERE " + filter).count(Counter.ROW_PARTIAL_HITS))
                    .isZero();
        }
        cached("SELECT id FROM " + table + " WHERE k = 3");
        String wider = "SELECT s, p, k, ts, input_file_name() FROM " + table + " WHERE k = 3";
        assertThat(compare(wider).counts())
                .containsEntry(Counter.PREDICATE_MISSES, 0L)
                .doesNotContainEntry(Counter.ROW_PARTIAL_HITS, 0L);
        assertThat(compare(wider).counts())
                .containsEntry(Counter.ROW_PARTIAL_HITS, 0L)
                .doesNotContainEntry(Counter.ROW_HITS, 0L);
        cached("SELECT " + (using.startsWith("iceberg") ? "_pos, _file" : "_metadata.file_name") + ", id FROM " + table
                + " WHERE k = 3");
        assertThat(with("spark.lakecache.rowCache.enabled", "false", () -> cached(wider))
                        .count(Counter.ROWS_SERVED))
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s RLIKE '1[0-3]9$'",
                "get_json_object(j, '$.a') = '17'",
                "from_json(j, 'a int').a = 18",
                "k IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)",
                "upper(s) = 'TEXT 7'",
                "k IS NULL AND id % 10 = 0",
                "CASE k WHEN 1 THEN 1 WHEN 2 THEN 0 END = 1",
                "try_divide(1000, k - 5) = 1000",
                "date(ts) = DATE '2020-01-02' AND k < 100",
                "a = array(1L, 1L)",
                "k * 1.5 = 4.50",
                "array_contains(split(s, ' '), '12')"
            })
    void anyDeterministicFilterIsCached(String filter) {
        assertThat(cached("SELECT id FROM " + PARQUET + " WHERE " + filter).count(Counter.ROW_PARTIAL_HITS))
                .isZero();
    }

    @Test
    void literalsVariablesAndSettingsAreInTheKey() {
        for (String filter : List.of(
                "s LIKE '%1_1'",
                "s LIKE '%1_2'",
                "get_json_object(j, '$.a') = '1'",
                "get_json_object(j, '$.b') = '1'",
                "k / 2 = 3",
                "k div 2 = 3",
                "id div 2 = 3",
                "aggregate(a, 0L, (x, y) -> x + 1) = id",
                "aggregate(a, 0L, (x, y) -> y + 1) = id",
                "s = 'TEXT 7'",
                "s COLLATE UTF8_LCASE = 'TEXT 7'")) {
            assertThat(compare("SELECT id FROM " + PARQUET + " WHERE " + filter).count(Counter.PREDICATE_HITS))
                    .as(filter)
                    .isZero();
        }
        String hours = "SELECT id FROM " + PARQUET + " WHERE hour(ts) = 3 AND k < 500";
        assertThat(cached(hours).rows())
                .isNotEqualTo(with("spark.sql.session.timeZone", "Asia/Kolkata", () -> cached(hours))
                        .rows());

        String cast = "SELECT count(*) FROM " + PARQUET + " WHERE CAST(s AS INT) = 1";
        assertThat(with("spark.sql.ansi.enabled", "false", () -> cached(cast)).value())
                .isEqualTo(0L);
        for (int run = 0; run < 2; run++) {
            assertThatThrownBy(() -> sql(cast)).hasMessageContaining("CAST_INVALID_INPUT");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "spark.sql.adaptive.enabled, false",
        "spark.sql.codegen.wholeStage, false",
        "spark.sql.parquet.enableVectorizedReader, false",
        "spark.sql.columnVector.offheap.enabled, true",
        "spark.sql.files.maxPartitionBytes, 10000"
    })
    void everyKindOfReaderIsCached(String setting, String value) {
        String filter = " FROM " + PARQUET + " WHERE (id + %s) %% 97 = 1".formatted(Math.abs(setting.hashCode()));
        with(setting, value, () -> cached("SELECT id, r" + filter));
        with(
                setting,
                value,
                () -> cached("SELECT s, a, _metadata.row_index, _metadata.file_name" + filter + " ORDER BY s"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "iceberg TBLPROPERTIES ('format-version' = '3')"})
    void everyTypeIsServedFromMemoryAndSurvivesItsStoredForm(String using) throws InterruptedException {
        List<String> values = List.of(
                "id % 3 = 0",
                "tinyint(id % 100)",
                "smallint(id % 100)",
                "int(id)",
                "float(id)",
                "CAST(id AS decimal(10, 2))",
                "CAST(id AS decimal(38, 10))",
                "IF(id = 21, repeat('é', 1000000), IF(id % 3 = 0, '', string(id)))",
                "binary(string(id))",
                "date_add(DATE '2000-01-01', int(id))",
                "timestamp_micros(id)",
                "CAST(timestamp_micros(id) AS timestamp_ntz)",
                "IF(id % 3 = 0, array(), array(id, NULL))",
                "map('a', array(id), 'b', NULL)",
                "named_struct('a', id, 'b', array(named_struct('c', 'x'), NULL))",
                "parse_json(string(id))");
        String table = create(
                using,
                IntStream.range(0, values.size())
                        .mapToObj(i -> "IF(id %% 11 = 0, NULL, %s) c%s".formatted(values.get(i), i))
                        .collect(joining(", ", "SELECT id, ", " FROM range(0, 100000, 1, 1)")));
        assertThat(cached("SELECT * EXCEPT (c15), to_json(c15) FROM " + table + " WHERE id % 20 = 1")
                        .counts())
                .containsEntry(Counter.ROWS_SERVED, 5_000L)
                .containsEntry(Counter.ROW_PARTIAL_HITS, 0L);
        StoredForms.assertRoundTrip(SPARK.sql("SELECT * FROM " + table + " WHERE id < 50"));
        SparkNode.get().cache().flush();
        assertThat(SparkNode.get().cache().counters().get(Counter.DISK_FAULTS)).isZero();
    }

    @Test
    void csvRowsDependOnTheColumnsParsedAndOnTheOptions() throws IOException {
        java.nio.file.Path file = Files.writeString(
                Files.createDirectories(HOME.resolve("warehouse/csv")).resolve("a.csv"),
                "id;n;s\r\n1;10;a\r\n2;oops;b\r\n\r\n3;30;\"c;d\"\r\n4\r\n");
        settle();
        for (String mode : List.of("PERMISSIVE", "DROPMALFORMED")) {
            sql(
                    "CREATE OR REPLACE TEMPORARY VIEW csv (id int, n int, s string) USING csv OPTIONS (path '%s', header true, sep ';', mode '%s')"
                            .formatted(file, mode));
            cached("SELECT id FROM csv WHERE id % 2 = 0");
            assertThat(cached("SELECT id, n FROM csv WHERE id % 2 = 0").rows())
                    .hasSize(mode.equals("PERMISSIVE") ? 2 : 1);
            cached("SELECT * FROM csv WHERE s LIKE '%;%' AND id > 1");
        }
        assertThat(cached("SELECT * FROM text.`" + file + "` WHERE value LIKE '%0%'")
                        .rows())
                .hasSize(2);
        assertThat(with(
                                "spark.lakecache.rowCache.enabled",
                                "false",
                                () -> cached("SELECT * FROM csv WHERE s LIKE '%;%' AND id > 1"))
                        .rows())
                .hasSize(1);
    }
}
