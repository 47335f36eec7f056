package io.lakecache.trino.warmup;

import io.lakecache.NodeCache;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counts;
import io.lakecache.sql.Row;
import io.lakecache.sql.Shape;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A table to which each node gives its own rows. Workers check no rights, so none holds a literal. */
record NodeTable(Shape shape, Supplier<List<Row>> rows) implements SystemTable {
    static Stream<NodeTable> all(NodeCache cache, String node) {
        return Stream.of(
                new NodeTable(
                        Shape.CACHE_STATISTICS,
                        () -> cache.statistics().entrySet().stream()
                                .map(value -> Row.of(node, value.getKey(), value.getValue()))
                                .toList()),
                new NodeTable(Shape.CACHE_USAGE, () -> cache.usage().rows(node, cache.tableNames())),
                new NodeTable(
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

    @Override
    public Distribution getDistribution() {
        return Distribution.ALL_NODES;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return Shapes.table(shape);
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        return new FixedPageSource(List.of(Shapes.page(shape, rows.get(), session)));
    }
}
