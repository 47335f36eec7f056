package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;

/** The arguments of a request for pages that differ by version. */
public record SplitExtras() {
    ConnectorPageSource open(ConnectorPageSourceProvider provider, SplitRequest request) {
        return provider.createPageSource(
                request.transaction(),
                request.session(),
                request.split(),
                request.table(),
                request.columns(),
                request.dynamicFilter());
    }
}
