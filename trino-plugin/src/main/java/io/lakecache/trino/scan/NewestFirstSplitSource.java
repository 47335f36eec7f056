package io.lakecache.trino.scan;

import io.lakecache.fetch.FileLabels;
import io.lakecache.fetch.NewestFirst;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Holds a warm-up's splits back until it can hand them out newest first. */
final class NewestFirstSplitSource extends ForwardingSplitSource {
    /** A larger table is ordered in runs of this many splits. */
    private static final int MAX_SORTED_SPLITS = 100_000;

    private final Function<ConnectorSplit, NewestFirst.Age> ages;
    private final FileLabels files;
    private final List<ConnectorSplit> unsorted = new ArrayList<>();
    private final Deque<ConnectorSplit> sorted = new ArrayDeque<>();

    NewestFirstSplitSource(
            ConnectorSplitSource stock, Function<ConnectorSplit, NewestFirst.Age> ages, FileLabels files) {
        super(stock);
        this.files = files;
        this.ages = ages;
    }

    @Override
    synchronized CompletableFuture<List<ConnectorSplit>> next(
            int maxSize, Supplier<CompletableFuture<List<ConnectorSplit>>> stockBatch) {
        return sorted.isEmpty() && !stock.isFinished()
                ? stockBatch.get().thenApply(splits -> take(splits, maxSize))
                : CompletableFuture.completedFuture(take(List.of(), maxSize));
    }

    @Override
    public synchronized boolean isFinished() {
        return unsorted.isEmpty() && sorted.isEmpty() && stock.isFinished();
    }

    private synchronized List<ConnectorSplit> take(List<ConnectorSplit> more, int maxSize) {
        more.stream().filter(split -> files.takes(ages.apply(split).location())).forEach(unsorted::add);
        if (stock.isFinished() || unsorted.size() >= MAX_SORTED_SPLITS) {
            sorted.addAll(NewestFirst.sort(unsorted, ages));
            unsorted.clear();
        }
        return Stream.generate(sorted::remove)
                .limit(Math.min(maxSize, sorted.size()))
                .toList();
    }
}
