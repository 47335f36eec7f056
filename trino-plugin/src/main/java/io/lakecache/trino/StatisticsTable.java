package io.lakecache.trino;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.lakecache.NodeCache;
import io.trino.spi.Node;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;

/** {@code system.cache_statistics}: each node's counters and usage. */
record StatisticsTable(NodeCache cache, Node node) implements SystemTable {
    private static final ConnectorTableMetadata METADATA = new ConnectorTableMetadata(
            new SchemaTableName("system", "cache_statistics"),
            List.of(
                    new ColumnMetadata("node", VARCHAR),
                    new ColumnMetadata("name", VARCHAR),
                    new ColumnMetadata("value", BIGINT)));

    @Override
    public Distribution getDistribution() {
        return Distribution.ALL_NODES;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return METADATA;
    }

    @Override
    public RecordCursor cursor(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        InMemoryRecordSet.Builder rows = InMemoryRecordSet.builder(METADATA);
        cache.statistics().forEach((name, value) -> rows.addRow(node.getNodeIdentifier(), name, value));
        return rows.build().cursor();
    }
}
