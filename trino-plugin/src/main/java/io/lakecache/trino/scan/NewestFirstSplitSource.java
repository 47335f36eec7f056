package io.lakecache.trino.scan;

import io.lakecache.fetch.NewestFirst;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Holds a warm-up's splits back until it can hand them out newest first. */
final class NewestFirstSplitSource implements ConnectorSplitSource {
    /** A larger table is ordered in runs of this many splits. */
    private static final int MAX_SORTED_SPLITS = 100_000;

    private final ConnectorSplitSource stock;
    private final Function<ConnectorSplit, NewestFirst.Age> ages;
    private final List<ConnectorSplit> unsorted = new ArrayList<>();
    private final Deque<ConnectorSplit> sorted = new ArrayDeque<>();

    NewestFirstSplitSource(ConnectorSplitSource stock, Function<ConnectorSplit, NewestFirst.Age> ages) {
        this.stock = stock;
        this.ages = ages;
    }

    @Override
    public synchronized CompletableFuture<List<ConnectorSplit>> getNextBatch(
            int maxSize, DynamicFilterSnapshot dynamicFilter) {
        return sorted.isEmpty() && !stock.isFinished()
                ? stock.getNextBatch(maxSize, dynamicFilter).thenApply(splits -> take(splits, maxSize))
                : CompletableFuture.completedFuture(take(List.of(), maxSize));
    }

    @Override
    public synchronized boolean isFinished() {
        return unsorted.isEmpty() && sorted.isEmpty() && stock.isFinished();
    }

    @Override
    public void close() {
        stock.close();
    }

    private synchronized List<ConnectorSplit> take(List<ConnectorSplit> more, int maxSize) {
        unsorted.addAll(more);
        if (stock.isFinished() || unsorted.size() >= MAX_SORTED_SPLITS) {
            sorted.addAll(NewestFirst.sort(unsorted, ages));
            unsorted.clear();
        }
        return Stream.generate(sorted::remove)
                .limit(Math.min(maxSize, sorted.size()))
                .toList();
    }
}
