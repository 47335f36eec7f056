package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Wraps each stock split. */
record CachingSplitSource(ConnectorSplitSource stock, Function<ConnectorSplit, CachingSplit> wrap)
        implements ConnectorSplitSource {
    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
        return stock.getNextBatch(maxSize, dynamicFilter)
                .thenApply(splits -> splits.stream().<ConnectorSplit>map(wrap).toList());
    }

    @Override
    public void close() {
        stock.close();
    }

    @Override
    public boolean isFinished() {
        return stock.isFinished();
    }

    @Override
    public Optional<List<Object>> getTableExecuteSplitsInfo() {
        return stock.getTableExecuteSplitsInfo();
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return stock.getRequestedDynamicFilterWaitTimeoutMillis();
    }

    @Override
    public Metrics getMetrics() {
        return stock.getMetrics();
    }
}
