package io.lakecache.trino.warmup;

import io.lakecache.NodeCache;
import io.lakecache.sql.Shape;
import io.trino.spi.Node;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;

/** {@code system.cache_usage}: what each node holds, by layer and table. */
record UsageTable(NodeCache cache, Node node) implements SystemTable {
    @Override
    public Distribution getDistribution() {
        return Distribution.ALL_NODES;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return Shapes.table(Shape.CACHE_USAGE);
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        return new FixedPageSource(List.of(Shapes.page(
                Shape.CACHE_USAGE, cache.usage().rows(node.getNodeIdentifier(), cache.tableNames()), session)));
    }
}
