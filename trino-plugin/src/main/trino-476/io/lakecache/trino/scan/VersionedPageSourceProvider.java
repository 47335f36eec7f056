package io.lakecache.trino.scan;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import java.util.List;

/** Turns the engine's calls into {@link SplitRequest}s. */
abstract class VersionedPageSourceProvider implements ConnectorPageSourceProvider {
    final ConnectorPageSourceProvider stock;

    VersionedPageSourceProvider(ConnectorPageSourceProvider stock) {
        this.stock = stock;
    }

    abstract ConnectorPageSource open(SplitRequest request);

    /** What the scan's splits share. Trino 476 never asks. */
    abstract long sharedMemoryBytes();

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter) {
        return open(new SplitRequest(transaction, session, split, table, columns, dynamicFilter, new SplitExtras()));
    }
}
