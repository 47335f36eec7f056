package io.lakecache.insight;

import io.lakecache.metrics.Counts;
import io.lakecache.sql.Dialect;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds for each table the order of rows under which the engine's own statistics would skip most for its filters. */
public final class LayoutAdvice {
    private static final double MIN_GAIN = 0.1;
    /** What a second column has to add to be worth it. */
    private static final double SECOND_COLUMN_GAIN = 0.05;

    private static final int COLUMNS_TO_PAIR = 6;

    private LayoutAdvice() {}

    /** Of the shape {@link Shape#LAYOUT_ADVICE}. A table that has little to gain gets no row. */
    public static List<Row> rows(List<ObservedFilter> filters, Dialect dialect) {
        return filters.stream()
                .collect(Collectors.groupingBy(filter -> filter.facts().table()))
                .entrySet()
                .stream()
                .flatMap(table -> advise(table.getKey(), demands(table.getValue()), dialect).stream())
                .toList();
    }

    private static List<Demand> demands(List<ObservedFilter> filters) {
        Map<List<String>, Counts> alike = new HashMap<>();
        filters.forEach(filter -> alike.merge(filter.facts().columns(), filter.counts(), Counts::plus));
        return filters.stream()
                .map(filter ->
                        Demand.of(filter, alike.getOrDefault(filter.facts().columns(), Counts.NONE)))
                .toList();
    }

    private static Optional<Row> advise(ScannedTable table, List<Demand> demands, Dialect dialect) {
        double today =
                Math.max(1, demands.stream().mapToDouble(Demand::totalRanges).sum());
        ToDoubleFunction<Layout> gain = layout -> demands.stream()
                        .mapToDouble(demand -> demand.totalRanges() - demand.totalRanges(layout))
                        .sum()
                / today;
        List<String> best = demands.stream()
                .map(demand -> demand.facts().points().keySet())
                .flatMap(Set::stream)
                .distinct()
                .sorted()
                .sorted(Comparator.comparingDouble(column -> -gain.applyAsDouble(new Layout(List.of(column), false))))
                .limit(COLUMNS_TO_PAIR)
                .toList();
        return best.stream()
                .flatMap(first -> startingWith(first, best))
                .filter(layout -> layout.suits(table, dialect) && gain.applyAsDouble(layout) >= MIN_GAIN)
                .max(Comparator.comparingDouble(
                        layout -> gain.applyAsDouble(layout) - layout.columns().size() * SECOND_COLUMN_GAIN))
                .map(layout -> Row.of(
                        table.text(),
                        layout.zOrder() ? "zorder" : "sort",
                        String.join(", ", layout.columns()),
                        demands.stream().mapToLong(Demand::runs).sum(),
                        gain.applyAsDouble(layout),
                        layout.statement(table, dialect)));
    }

    private static Stream<Layout> startingWith(String first, List<String> columns) {
        return columns.stream()
                .flatMap(second -> second.equals(first)
                        ? Stream.of(new Layout(List.of(first), false))
                        : Stream.of(
                                new Layout(List.of(first, second), false), new Layout(List.of(first, second), true)));
    }
}
