package io.lakecache.trino.scan;

import io.lakecache.placement.Bundler;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Wraps each stock split. */
final class CachingSplitSource extends ForwardingSplitSource {
    private final Function<ConnectorSplit, CachingSplit> wrap;
    private final Bundler<CachingSplit> bundler;
    private final StockConnector connector;

    /** {@code mayBundle} is false where the engine cares which split a row comes from. */
    CachingSplitSource(
            StockConnector connector,
            ConnectorSplitSource stock,
            boolean mayBundle,
            Function<ConnectorSplit, CachingSplit> wrap) {
        super(stock);
        this.connector = connector;
        this.wrap = wrap;
        this.bundler = new Bundler<>(
                CachingSplit::owner,
                split -> mayBundle && split.owner().isPresent() ? split.share() : 1,
                Runtime.getRuntime().availableProcessors());
    }

    @Override
    CompletableFuture<List<ConnectorSplit>> next(
            int maxSize, Supplier<CompletableFuture<List<ConnectorSplit>>> stockBatch) {
        return stockBatch
                .get()
                .thenApply(splits -> bundler.bundle(splits.stream().map(wrap).toList()).stream()
                        .<ConnectorSplit>map(bundle -> CachingSplit.bundle(
                                bundle,
                                bundle.stream()
                                        .mapToLong(split ->
                                                connector.file(split.stock()).length())
                                        .sum()))
                        .toList());
    }
}
