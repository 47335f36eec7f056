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

/** The arguments with which the engine asks for a split's pages. */
public record SplitRequest(
        ConnectorTransactionHandle transaction,
        ConnectorSession session,
        ConnectorSplit split,
        ConnectorTableHandle table,
        Optional<ConnectorTableCredentials> credentials,
        List<ColumnHandle> columns,
        DynamicFilter dynamicFilter,
        MemoryContext memory) {
    public ConnectorPageSource open(ConnectorPageSourceProvider provider) {
        return provider.createPageSource(
                transaction, session, split, table, credentials, columns, dynamicFilter, memory);
    }
}
