package io.lakecache.trino.warmup;

import io.lakecache.NodeCache;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counts;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tables to which each node gives its own rows. Workers check no rights, so none holds a literal. */
final class NodeTables {
    private NodeTables() {}

    static Stream<ShapeTable> all(NodeCache cache, String node) {
        return Stream.of(
                ShapeTable.ofNodes(Shape.CACHE_STATISTICS, () -> Row.ofStatistics(node, cache.statistics())),
                ShapeTable.ofNodes(Shape.CACHE_USAGE, () -> cache.usage().rows(node, cache.tableNames())),
                ShapeTable.ofNodes(
                        Shape.CACHE_FILTER_COUNTS,
                        () -> cache.counters().filters().read().entrySet().stream()
                                .flatMap(filter -> filter.getValue().values().entrySet().stream()
                                        .map(count -> Row.of(
                                                node,
                                                filter.getKey(),
                                                count.getKey().label(),
                                                count.getValue())))
                                .toList()));
    }

    /** Takes the number, name and value of rows of {@link Shape#CACHE_FILTER_COUNTS}. */
    static Map<Long, Counts> filterCounts(List<List<String>> rows) {
        Map<Long, Counts> counts = new HashMap<>();
        rows.forEach(row -> Stream.of(Counter.values())
                .filter(counter -> counter.label().equals(row.get(1)))
                .forEach(counter -> counts.merge(
                        Long.valueOf(row.get(0)),
                        new Counts(Map.of(counter, Long.valueOf(row.get(2)))),
                        Counts::plus)));
        return counts;
    }
}
