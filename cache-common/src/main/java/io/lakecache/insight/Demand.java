package io.lakecache.insight;

import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counts;
import java.util.List;

/**
 * What one filter asks of its table.
 *
 * @param ranges those that one run reads today
 * @param selectivity the share of rows that each of its conditions lets through; NaN if it was never measured
 */
record Demand(FilterFacts facts, long runs, double ranges, double selectivity) {
    // The guesses of System R's optimiser (Selinger and others, 1979).
    private static final double POINT_SELECTIVITY = 0.1;
    private static final double WINDOW_SELECTIVITY = 1.0 / 3;
    /** A filter that was given up as unselective. */
    private static final double UNSELECTIVE = 0.5;

    /** A filter that was never learnt is taken to be like {@code alike}, the sum of those on the same columns. */
    static Demand of(ObservedFilter filter, Counts alike) {
        Counts measured =
                filter.counts().sum(Counter.KNOWN_RANGES, Counter.PREDICATE_GIVEN_UP, Counter.PREDICATE_UNSELECTIVE) > 0
                        ? filter.counts()
                        : alike;
        double known = (double) measured.sum(Counter.KNOWN_RANGES);
        double unselective = (double) measured.sum(Counter.PREDICATE_GIVEN_UP, Counter.PREDICATE_UNSELECTIVE);
        double matching = (double) measured.sum(Counter.MATCHING_ROWS) / Math.max(1, measured.sum(Counter.KNOWN_ROWS));
        double whole = (known * matching + unselective * UNSELECTIVE) / (known + unselective);
        double unpruned = 1 - measured.sum(Counter.PRUNED_RANGES) / Math.max(1, known + unselective);
        return new Demand(
                filter.facts(),
                filter.runs(),
                unpruned * (filter.hits() + filter.misses()) / filter.runs(),
                Math.pow(whole, 1.0 / Math.max(1, filter.facts().conditions())));
    }

    double totalRanges() {
        return runs * ranges;
    }

    /** The ranges that all its runs would read. Each value that it names takes at least one. */
    double totalRanges(Layout layout) {
        double share = 1;
        int pieces = 1;
        List<String> columns = layout.columns();
        for (String column : columns) {
            Integer points = facts.points().get(column);
            if (points != null) {
                share *= Math.pow(selectivity(points), layout.zOrder() ? 1.0 / columns.size() : 1);
                pieces = Math.max(pieces, points);
            }
            // The next column is in order only among equal values of this one.
            if (!layout.zOrder() && (points == null || points == 0)) {
                break;
            }
        }
        return runs * Math.min(ranges, share * ranges + pieces);
    }

    private double selectivity(int points) {
        return !Double.isNaN(selectivity) ? selectivity : points == 0 ? WINDOW_SELECTIVITY : POINT_SELECTIVITY;
    }
}
