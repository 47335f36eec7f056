package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Wraps each stock split. */
final class CachingSplitSource extends ForwardingSplitSource {
    private final Function<ConnectorSplit, CachingSplit> wrap;

    CachingSplitSource(ConnectorSplitSource stock, Function<ConnectorSplit, CachingSplit> wrap) {
        super(stock);
        this.wrap = wrap;
    }

    @Override
    CompletableFuture<List<ConnectorSplit>> next(
            int maxSize, Supplier<CompletableFuture<List<ConnectorSplit>>> stockBatch) {
        return stockBatch
                .get()
                .thenApply(splits -> splits.stream().<ConnectorSplit>map(wrap).toList());
    }
}
