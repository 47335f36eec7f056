package io.lakecache.insight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counts;
import io.lakecache.sql.Dialect;
import io.lakecache.table.Row;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayoutAdviceTest {
    private static final ScannedTable TABLE = new ScannedTable(List.of("lake", "s", "it's"), ScannedTable.ICEBERG, 1);

    @Test
    void theColumnThatSkipsMostOverAllRunsIsChosen() {
        Row advice = advise(
                Dialect.TRINO,
                filter(Map.of("often", 1), 90, 0.01, 100, 0),
                filter(Map.of("seldom", 1), 10, 0.0001, 100, 0));
        assertThat(advice.values()).startsWith("lake.s.it's", "sort", "often", 100L);
        // Nine runs in ten read a hundredth of the ranges, and one for the edge.
        assertThat((Double) advice.values().get(4)).isCloseTo(0.9 * 0.98, within(1e-9));
    }

    @Test
    void aSecondColumnFollowsAnEqualityAndACurveServesTwoThatAreAskedApart() {
        assertThat(advise(Dialect.TRINO, filter(Map.of("tenant", 1, "day", 0), 10, 0.04, 1000, 0))
                        .values())
                .contains("sort", "tenant, day");
        assertThat(advise(
                                Dialect.SPARK,
                                filter(Map.of("a", 1), 10, 0.001, 1000, 0),
                                filter(Map.of("b", 1), 10, 0.001, 1000, 0))
                        .values()
                        .get(5))
                .asString()
                .startsWith("CALL `lake`.`system`.`rewrite_data_files`(table => '`lake`.`s`.`it\\'s`'")
                .containsPattern("sort_order => 'zorder\\(`[ab]`, `[ab]`\\)'");
    }

    @Test
    void aTableThatIsInOrderOrTinyGetsNoAdvice() {
        assertThat(LayoutAdvice.rows(List.of(filter(Map.of("a", 1), 10, 0.001, 100, 99)), Dialect.SPARK))
                .isEmpty();
        assertThat(LayoutAdvice.rows(List.of(filter(Map.of("a", 1), 10, 0.001, 1, 0)), Dialect.SPARK))
                .isEmpty();
    }

    private static Row advise(Dialect dialect, ObservedFilter... filters) {
        List<Row> rows = LayoutAdvice.rows(List.of(filters), dialect);
        assertThat(rows).hasSize(1);
        return rows.get(0);
    }

    private static ObservedFilter filter(
            Map<String, Integer> points, long runs, double selectivity, long ranges, long pruned) {
        return new ObservedFilter(
                new FilterFacts(TABLE, "", List.copyOf(points.keySet()), points, points.size(), 2),
                runs,
                Instant.EPOCH,
                new Counts(Map.of(
                        Counter.PREDICATE_HITS, runs * ranges,
                        Counter.KNOWN_RANGES, runs * ranges,
                        Counter.PRUNED_RANGES, runs * pruned,
                        Counter.KNOWN_ROWS, 1_000_000L,
                        Counter.MATCHING_ROWS, (long) (1_000_000 * selectivity))));
    }
}
