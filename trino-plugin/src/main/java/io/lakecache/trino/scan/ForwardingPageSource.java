package io.lakecache.trino.scan;

import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Forwards everything to another page source. */
abstract class ForwardingPageSource implements ConnectorPageSource {
    final ConnectorPageSource reader;

    ForwardingPageSource(ConnectorPageSource reader) {
        this.reader = reader;
    }

    @Override
    public long getCompletedBytes() {
        return reader.getCompletedBytes();
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return reader.getCompletedPositions();
    }

    @Override
    public long getReadTimeNanos() {
        return reader.getReadTimeNanos();
    }

    @Override
    public boolean isFinished() {
        return reader.isFinished();
    }

    @Override
    public abstract @Nullable SourcePage getNextSourcePage();

    @Override
    @Deprecated
    public long getMemoryUsage() {
        return reader.getMemoryUsage();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return reader.isBlocked();
    }

    @Override
    public Metrics getMetrics() {
        return reader.getMetrics();
    }
}
