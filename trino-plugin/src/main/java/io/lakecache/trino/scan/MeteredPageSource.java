package io.lakecache.trino.scan;

import io.lakecache.trino.files.ReadContext;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads within a scan's context, and reports what the caches did as connector metrics. */
final class MeteredPageSource extends ForwardingPageSource {
    private final ReadContext context;
    private volatile boolean closed;

    MeteredPageSource(ReadContext context, ConnectorPageSource reader) {
        super(reader);
        this.context = context;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        return context.<@Nullable SourcePage, RuntimeException>call(reader::getNextSourcePage);
    }

    @Override
    public void close() throws IOException {
        closed = true;
        reader.close();
    }

    @Override
    public Metrics getMetrics() {
        // The engine asks after every page, and once more after it has closed us.
        if (!closed) {
            return reader.getMetrics();
        }
        Map<String, Metric<?>> metrics = new HashMap<>(reader.getMetrics().getMetrics());
        context.counters()
                .read()
                .values()
                .forEach((counter, count) -> metrics.put(counter.qualifiedLabel(), new LongCount(count)));
        return new Metrics(metrics);
    }
}
