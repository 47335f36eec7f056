package io.lakecache.trino;

import static io.lakecache.trino.TestLake.cached;
import static io.lakecache.trino.TestLake.compare;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Join filters, and entries that serve other filters than their own. */
class ReuseTest {
    private static final String NUMBERS = TestLake.createNumbers("PARQUET", 2);

    @Test
    void aJoinsKeysAreCachedAndAChangeToThemIsSeen() {
        String keys = newName();
        outside("CREATE TABLE %s AS SELECT * FROM (VALUES (BIGINT '1', 5, 7), (50001, 0, 0), (NULL, 9, 9)) e(k, a, b)"
                .formatted(keys));
        String join = "SELECT sum(%s) FROM " + NUMBERS + " JOIN " + keys + " ON id = k";
        TestLake.Run warm = cached(join.formatted("a"));
        assertThat(warm.value()).isEqualTo(5L);
        assertThat(warm.count(Counter.ROWS_SERVED)).isEqualTo(2);
        assertThat(compare(join.formatted("b")).value()).isEqualTo(7L);

        outside("INSERT INTO %s VALUES (90001, 1, 1)".formatted(keys));
        assertThat(cached(join.formatted("a")).value()).isEqualTo(6L);
        assertThat(cached("SELECT count(*) FROM %s WHERE id IN (SELECT k FROM %s)".formatted(NUMBERS, keys))
                        .value())
                .isEqualTo(3L);
    }

    /** After the filters before the arrow have run, the last one reads no file. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "v % 100 = 1 AND g < id -> id > g AND 1 = v % 100",
                "v % 100 = 2 -> v % 100 = 2 AND id > 500 AND g < 5",
                "v % 100 = 3; v % 90 = 4 AND g > 1 -> v % 100 = 3 OR g > 1 AND v % 90 = 4",
                "v % 101 = 5; v % 101 = 6 -> v % 101 = 6 OR v % 101 = 5",
                "v % 1000 < 30 -> v % 1000 < 7",
                "v % 1001 IN (1, 20, 300) -> v % 1001 IN (300, 1)",
                "v BETWEEN 100 AND 900 -> v > 200 AND v <= 300",
                "v % 102 = 7 OR v % 91 = 0 -> v % 91 = 0"
            })
    void oneFilterServesAnother(String filters) {
        String query = "SELECT sum(id), sum(g), sum(v) FROM " + NUMBERS + " WHERE ";
        Stream.of(filters.split(" -> ")[0].split(";")).forEach(filter -> compare(query + filter));
        TestLake.Run run = compare(query + filters.split(" -> ")[1]);
        assertThat(run.count(Counter.ROW_HITS)).as("%s", run.counts()).isPositive();
        assertThat(run.count(Counter.PREDICATE_MISSES) + run.count(Counter.ROW_PARTIAL_HITS))
                .as("%s", run.counts())
                .isZero();
    }

    @Test
    void aWiderEntryLacksSomeColumns() {
        cached("SELECT sum(v) FROM " + NUMBERS + " WHERE v % 5000 = 2999");
        String narrower = "SELECT sum(id), max(s) FROM " + NUMBERS + " WHERE v % 5000 = 2999 AND id > 3 * g";
        assertThat(compare(narrower).count(Counter.ROW_PARTIAL_HITS)).isPositive();
        assertThat(cached(narrower).count(Counter.ROWS_SERVED)).isEqualTo(20);
    }

    @Test
    void aWiderFilterIsNotServedByANarrowerOne() {
        String query = "SELECT count(*) FROM " + NUMBERS + " WHERE ";
        cached(query + "v % 1002 < 7 AND g = 1");
        for (String wider : List.of("v % 1002 <= 7 AND g = 1", "v % 1002 < 7", "v % 1002 < 9 OR g = 1")) {
            assertThat(compare(query + wider).count(Counter.PREDICATE_WIDER_HITS))
                    .as(wider)
                    .isZero();
        }
    }

    @Test
    @Tag("slow")
    void hugeFiltersRunWheneverStockRunsThem() {
        String query = "SELECT count(*) FROM " + NUMBERS + " WHERE ";
        String list = IntStream.range(0, 100_000)
                .mapToObj(item -> Integer.toString(3 * item))
                .collect(joining(",", "v IN (", ")"));
        String nested = IntStream.range(0, 150)
                .mapToObj(level -> "(v % 500 = " + level + (level % 2 == 0 ? " OR " : " AND "))
                .collect(joining("", "", "g = 1" + ")".repeat(150)));
        assertThat(compare(query + list).value()).isEqualTo(33_333L);
        assertThat(cached(query + nested).value()).isEqualTo(200L);
        // Trino's own limit depends on the size of its threads' stacks.
        String deepest = IntStream.of(1_000, 400, 100)
                .mapToObj(depth -> query + "(".repeat(depth) + "v" + " % 99991)".repeat(depth) + " = 7")
                .filter(ReuseTest::runsOnStock)
                .findFirst()
                .orElseThrow();
        assertThat(compare(deepest).value()).isEqualTo(2L);
    }

    private static boolean runsOnStock(String query) {
        try {
            outside(query);
            return true;
        } catch (RuntimeException _) {
            return false;
        }
    }
}
