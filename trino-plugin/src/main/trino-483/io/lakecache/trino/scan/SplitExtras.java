package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.MemoryContext;
import java.util.Optional;

/** The arguments of a request for pages that differ by version. */
public record SplitExtras(Optional<ConnectorTableCredentials> credentials, MemoryContext memory) {
    ConnectorPageSource open(ConnectorPageSourceProvider provider, SplitRequest request) {
        return provider.createPageSource(
                request.transaction(),
                request.session(),
                request.split(),
                request.table(),
                credentials,
                request.columns(),
                request.dynamicFilter(),
                memory);
    }
}
