package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads several splits in turn. A reader stays open until the next page is asked for, since pages load lazily. */
final class BundlePageSource implements ConnectorPageSource {
    private static final ConnectorPageSource NONE = new EmptyPageSource();

    private final Iterator<ConnectorPageSource> readers;
    private final Metrics.Accumulator metrics = Metrics.accumulator();
    private volatile ConnectorPageSource reader = NONE;
    private volatile boolean closed;
    private boolean finished;
    private long rowsOfReader;

    /** Of the readers that have been closed. */
    private long bytes;

    private long rows;
    private long nanos;

    BundlePageSource(Iterator<ConnectorPageSource> readers) {
        this.readers = readers;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        while (!isFinished()) {
            ConnectorPageSource current = reader;
            if (!current.isFinished()) {
                SourcePage page = current.getNextSourcePage();
                rowsOfReader += page == null ? 0 : page.getPositionCount();
                if (page != null || !current.isFinished()) {
                    return page;
                }
            }
            finished = !readers.hasNext();
            try {
                replace(NONE);
                replace(finished ? NONE : readers.next());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return null;
    }

    /** The engine may close us from another thread, even while a reader is being opened. */
    private synchronized void replace(ConnectorPageSource next) throws IOException {
        ConnectorPageSource done = reader;
        bytes = getCompletedBytes();
        rows = getCompletedPositions().orElseThrow();
        nanos = getReadTimeNanos();
        rowsOfReader = 0;
        reader = closed ? NONE : next;
        done.close();
        metrics.add(done.getMetrics());
        if (closed) {
            next.close();
        }
    }

    @Override
    public boolean isFinished() {
        return finished || closed;
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return reader.isBlocked();
    }

    @Override
    public synchronized long getCompletedBytes() {
        return bytes + reader.getCompletedBytes();
    }

    @Override
    public synchronized OptionalLong getCompletedPositions() {
        return OptionalLong.of(rows + reader.getCompletedPositions().orElse(rowsOfReader));
    }

    @Override
    public synchronized long getReadTimeNanos() {
        return nanos + reader.getReadTimeNanos();
    }

    @Override
    @Deprecated
    public long getMemoryUsage() {
        return reader.getMemoryUsage();
    }

    /** Merging is slow, and the engine asks after every page. */
    @Override
    public synchronized Metrics getMetrics() {
        return closed ? metrics.get() : Metrics.EMPTY;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        replace(NONE);
    }
}
