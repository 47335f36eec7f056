package io.lakecache.trino.scan;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.MemoryContext;
import java.util.List;
import java.util.Optional;

/** Turns the engine's calls into {@link SplitRequest}s. */
abstract class VersionedPageSourceProvider implements ConnectorPageSourceProvider {
    final ConnectorPageSourceProvider stock;

    VersionedPageSourceProvider(ConnectorPageSourceProvider stock) {
        this.stock = stock;
    }

    abstract ConnectorPageSource open(SplitRequest request);

    /** What the scan's splits share.  */
    abstract long sharedMemoryBytes();

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory) {
        return open(new SplitRequest(
                transaction, session, split, table, columns, dynamicFilter, new SplitExtras(credentials, memory)));
    }

    @Deprecated
    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter) {
        return stock.createPageSource(
                transaction, session, CachingSplit.unwrap(split), table, credentials, columns, dynamicFilter);
    }

    @Override
    public long getMemoryUsage() {
        return stock.getMemoryUsage() + sharedMemoryBytes();
    }
}
