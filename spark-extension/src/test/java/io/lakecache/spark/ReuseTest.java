package io.lakecache.spark;

import static io.lakecache.spark.TestSpark.cached;
import static io.lakecache.spark.TestSpark.compare;
import static io.lakecache.spark.TestSpark.create;
import static io.lakecache.spark.TestSpark.sql;
import static io.lakecache.spark.TestSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Join filters, and entries that serve other filters than their own. */
class ReuseTest {
    private static final String NUMBERS = TestSpark.createNumbers("iceberg");

    @ParameterizedTest
    @CsvSource({"iceberg, 10MB", "iceberg, -1", "parquet, -1", "delta, 10MB", "orc, 10MB"})
    void aJoinsKeysAreCachedAndAChangeToThemIsSeen(String format, String broadcast) {
        String facts = format.equals("iceberg")
                ? NUMBERS
                : create(format, "SELECT id, uuid() padding FROM range(1, 100001, 1, 2)");
        String keys = create(
                format,
                "SELECT /*+ COALESCE(1) */ * FROM VALUES (1L, 5, 7), (50001L, 0, 0), (NULL, 9, 9), (2L, -1, 0) e(k, a, b)");
        String join = "SELECT sum(%s) FROM " + facts + " JOIN " + keys + " ON id = k WHERE a >= 0";
        with("spark.sql.autoBroadcastJoinThreshold", broadcast, () -> {
            TestSpark.Run warm = cached(join.formatted("a"));
            assertThat(warm.value()).isEqualTo(5L);
            assertThat(warm.count(Counter.SKIPPED_ROWS)).isGreaterThan(99_900);
            assertThat(compare(join.formatted("b")).value()).isEqualTo(7L);

            sql("INSERT INTO %s VALUES (90001, 1, 1)".formatted(keys));
            TestSpark.settle();
            return assertThat(cached(join.formatted("a")).value()).isEqualTo(6L);
        });
    }

    @Test
    void aDimensionsOwnJoinsNarrowTheFactTable() {
        String middle = create("iceberg", "SELECT id * 20 k, id % 500 m FROM range(5000)");
        String small = create("iceberg", "SELECT id m, id % 100 c FROM range(500)");
        String query = "SELECT count(*) FROM %s t JOIN %s USING (m) JOIN %s ON k = id WHERE c = 3"
                .formatted(middle, small, NUMBERS);
        assertThat(cached(query).count(Counter.ROWS_SERVED)).isLessThan(200);
        sql("UPDATE %s SET c = 3 WHERE m = 4".formatted(small));
        assertThat(cached(query).value()).isEqualTo(60L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExchangeIsNotSharedByScansUnderDifferentJoins(boolean adaptive) {
        String keys = create("iceberg", "SELECT id k FROM range(20)");
        String join = "SELECT sum(v) FROM " + NUMBERS + " JOIN " + keys + " ON id = k WHERE k %% 10 = %d";
        with(
                "spark.sql.adaptive.enabled",
                Boolean.toString(adaptive),
                () -> with("spark.sql.autoBroadcastJoinThreshold", "-1", () -> {
                    String sameScan = join.replace("k %% 10 = %d", "k + v * 0 = %d AND k < 15");
                    assertThat(cached(join.formatted(1) + " UNION ALL " + join.formatted(2))
                                    .rows())
                            .hasSize(2);
                    assertThat(cached("SELECT (%s) - (%s)"
                                            .formatted(
                                                    sameScan.formatted(9),
                                                    sameScan.replace("k < 15", "k < 5")
                                                            .formatted(4)))
                                    .value())
                            .isEqualTo(5L);
                    return 0;
                }));
    }

    @Test
    void subqueriesAndRuntimeFiltersCountAsTheirResults() {
        String keys = create("iceberg", "SELECT id k FROM range(20)");
        String query = "SELECT count(*) FROM %s WHERE v %% 1000 < (SELECT max(k) FROM %s)".formatted(NUMBERS, keys);
        assertThat(cached(query).count(Counter.ROWS_SERVED)).isEqualTo(1_900);
        sql("INSERT INTO %s VALUES (30)".formatted(keys));
        assertThat(cached(query).value()).isEqualTo(3_000L);

        // Neither side is the smaller, so Spark's Bloom filter is the only one.
        String bloom =
                "SELECT count(*) FROM %1$s a JOIN %1$s b ON a.id = b.g WHERE b.v %% 50000 = 7".formatted(NUMBERS);
        assertThat(with(
                                "spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold",
                                "1",
                                () -> with("spark.sql.autoBroadcastJoinThreshold", "-1", () -> cached(bloom)))
                        .count(Counter.SKIPPED_ROWS))
                .isGreaterThan(199_000);
    }

    /** After the filters before the arrow have run, the last one reads no file. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "v % 100 = 1 AND g < id -> id > g AND 1 = v % 100",
                "v % 100 = 2 -> v % 100 = 2 AND id > 500 AND g < 5",
                "v % 100 = 3; v % 90 = 4 AND g > 1 -> v % 100 = 3 OR g > 1 AND v % 90 = 4",
                "v % 101 = 5; v % 101 = 6 -> v % 101 IN (6, 5)",
                "v % 1000 < 30 -> v % 1000 < 7",
                "v BETWEEN 100 AND 900 -> v > 200 AND v <= 300"
            })
    void oneFilterServesAnother(String filters) {
        String query = "SELECT sum(id), sum(g), sum(v) FROM " + NUMBERS + " WHERE ";
        Stream.of(filters.split(" -> ")[0].split(";")).forEach(filter -> compare(query + filter));
        TestSpark.Run run = compare(query + filters.split(" -> ")[1]);
        assertThat(run.count(Counter.ROW_HITS)).isPositive();
        assertThat(run.count(Counter.PREDICATE_MISSES) + run.count(Counter.ROW_PARTIAL_HITS))
                .as("%s", run.counts())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"parquet OPTIONS ('parquet.block.size' 4096)", "orc OPTIONS ('orc.row.index.stride' 1000)", "csv"
            })
    void theStablePartOfAMovingFilterEarnsItsOwnEntry(String format) {
        String table = create(format, "SELECT id, id % 10 g, id v FROM range(1, 100001, 1, 2)");
        String query = "SELECT sum(id) FROM " + table + " WHERE id > %d AND v %% 100 = 1";
        with("spark.lakecache.predicateCache.minRuns", "2", () -> {
            compare(query.formatted(90_000));
            assertThat(compare(query.formatted(80_000)).count(Counter.PREDICATE_LEARNT))
                    .isEqualTo(2);
            for (String later : List.of(
                    query.formatted(7),
                    query.formatted(30_000),
                    query.formatted(30_000),
                    query.formatted(30_000).replace("(id)", "(g)"))) {
                compare(later);
                assertThat(compare(later).count(Counter.PREDICATE_MISSES)).isZero();
            }
            return 0;
        });
    }

    @Test
    void rowsReadUnderOtherSettingsAreNotShared() {
        String table = create("parquet", "SELECT id, CAST('a' AS binary) b FROM range(2000)");
        String query = "SELECT b FROM " + table + " WHERE id % 100 = 1";
        cached(query);
        assertThat(with("spark.sql.parquet.datetimeRebaseModeInRead", "LEGACY", () -> {
                            with("spark.lakecache.rowCache.enabled", "false", () -> compare(query));
                            return compare(query);
                        })
                        .count(Counter.ROWS_SERVED))
                .isZero();
    }

    @Test
    @Tag("slow")
    void hugeFiltersRunWheneverStockRunsThem() {
        Column v = org.apache.spark.sql.functions.col("v");
        List<Long> items =
                LongStream.range(0, 100_000).map(item -> 30 * item).boxed().toList();
        assertThat(compare(() -> TestSpark.SPARK
                                .table(NUMBERS)
                                .where(v.isInCollection(items))
                                .groupBy()
                                .count())
                        .value())
                .isEqualTo(3_333L);
        // Spark's own limit depends on the size of its threads' stacks.
        Supplier<Dataset<Row>> deepest = IntStream.of(1_000, 300, 50)
                .<Supplier<Dataset<Row>>>mapToObj(depth -> () -> TestSpark.SPARK
                        .table(NUMBERS)
                        .where(Stream.iterate(v, inner -> inner.mod(99_991L))
                                .skip(depth)
                                .findFirst()
                                .orElseThrow()
                                .equalTo(7L))
                        .groupBy()
                        .count())
                .filter(ReuseTest::runsOnStock)
                .findFirst()
                .orElseThrow();
        assertThat(with(TestSpark.RESULTS, "true", () -> compare(deepest)).value())
                .isEqualTo(2L);
    }

    private static boolean runsOnStock(Supplier<Dataset<Row>> query) {
        try {
            return with(
                    "spark.lakecache.predicateCache.enabled",
                    "false",
                    () -> !query.get().collectAsList().isEmpty());
        } catch (Exception | StackOverflowError e) {
            return false;
        }
    }

    @Test
    void rowsWithinALongRunOfMatchesAreStillFiltered() {
        String query = "SELECT count(*), sum(id) FROM %s WHERE id + 1 <= 40000 AND id * 2 <> 50000"
                .formatted(create("iceberg", "SELECT id, uuid() padding FROM range(0, 400000, 1, 1)"));
        cached(query);
        assertThat(cached(query).count(Counter.SKIPPED_ROWS)).isBetween(325_000L, 360_000L);
    }
}
