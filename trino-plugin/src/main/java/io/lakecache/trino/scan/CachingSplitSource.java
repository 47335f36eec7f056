package io.lakecache.trino.scan;

import io.lakecache.placement.Placement;
import io.trino.spi.Node;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Gives each split the scan's filter, and an owner. */
record CachingSplitSource(ConnectorSplitSource stock, Optional<SplitFilter> filter, Placement<Node> placement)
        implements ConnectorSplitSource {
    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int maxSize, DynamicFilterSnapshot dynamicFilter) {
        return stock.getNextBatch(maxSize, dynamicFilter)
                .thenApply(splits -> splits.stream()
                        .<ConnectorSplit>map(split -> new CachingSplit(
                                split,
                                filter,
                                split.getAffinityKey().flatMap(placement::owner).map(Node::getHostAndPort)))
                        .toList());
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
