package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Forwards everything but the batches to another split source. */
abstract class ForwardingSplitSource implements ConnectorSplitSource {
    final ConnectorSplitSource stock;

    ForwardingSplitSource(ConnectorSplitSource stock) {
        this.stock = stock;
    }

    abstract CompletableFuture<List<ConnectorSplit>> next(
            int maxSize, Supplier<CompletableFuture<List<ConnectorSplit>>> stockBatch);

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
        return next(maxSize, () -> stock.getNextBatch(maxSize, dynamicFilter));
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis() {
        return stock.getRequestedDynamicFilterWaitTimeoutMillis();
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
    public Metrics getMetrics() {
        return stock.getMetrics();
    }
}
