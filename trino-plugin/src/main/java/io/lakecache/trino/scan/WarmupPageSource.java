package io.lakecache.trino.scan;

import static java.util.Objects.requireNonNull;

import io.lakecache.fetch.RangeWarmup;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.scan.RangeRead;
import io.lakecache.scan.ScanCache;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.Node;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Warms one split: it fetches the columns in the background, then learns the filter, if there is one. The engine gets just
 * the rows that are learnt. It discards them, but the JVM compiles its filter on them before the first real query. */
final class WarmupPageSource implements ConnectorPageSource {
    private final RangeWarmup fetch;
    private final SplitWarmup warmup;
    private final Node node;
    private final Supplier<Optional<PlannedRead>> planner;
    private final CompletableFuture<?> fetched;
    private int passesLeft = ScanCache.WARM_UP_PASSES;
    private @Nullable RangeRead<Block, Block> read;
    private volatile @Nullable ConnectorPageSource reader;
    private volatile @Nullable Metrics report;

    WarmupPageSource(RangeWarmup fetch, SplitWarmup warmup, Node node, Supplier<Optional<PlannedRead>> planner) {
        this.fetch = fetch;
        this.warmup = warmup;
        this.node = node;
        this.planner = planner;
        this.fetched = fetch.done().handle((_, _) -> true);
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        if (fetched.isDone() && !isFinished()) {
            try {
                fetch.done().join();
                return step();
            } catch (CompletionException | IOException e) {
                Throwable cause = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
                throw new TrinoException(
                        StandardErrorCode.GENERIC_INTERNAL_ERROR, "Cannot warm a file: " + cause.getMessage(), cause);
            }
        }
        return null;
    }

    private @Nullable SourcePage step() throws IOException {
        ConnectorPageSource current = reader;
        if (current == null) {
            Optional<PlannedRead> next =
                    passesLeft-- > 0 ? planner.get().filter(plan -> plan.read().isCollecting()) : Optional.empty();
            next.ifPresentOrElse(
                    plan -> {
                        read = plan.read();
                        reader = plan.reader().get();
                    },
                    this::finish);
        } else if (current.isFinished() || !requireNonNull(read).isCollecting()) {
            reader = null;
            current.close();
        } else {
            SourcePage page = current.getNextSourcePage();
            // A replay reads other columns than its query's.
            return warmup.table().isPresent() ? null : page;
        }
        return null;
    }

    private void finish() {
        Map<String, Metric<?>> metrics = new HashMap<>();
        fetch.report(new WarmupReport.Node(node.getNodeIdentifier(), node.getHost()), warmup.partition())
                .sums()
                .forEach((name, amount) ->
                        metrics.put(SplitWarmup.metricPrefix(warmup.warming()) + name, new LongCount(amount)));
        report = new Metrics(metrics);
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return fetched;
    }

    @Override
    public boolean isFinished() {
        return report != null;
    }

    @Override
    public long getCompletedBytes() {
        return fetch.fetchedBytes();
    }

    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    @Override
    public long getMemoryUsage() {
        return 0;
    }

    @Override
    public long getReadTimeNanos() {
        return 0;
    }

    @Override
    public Metrics getMetrics() {
        return Objects.requireNonNullElse(report, Metrics.EMPTY);
    }

    @Override
    public void close() throws IOException {
        fetch.close();
        ConnectorPageSource current = reader;
        if (current != null) {
            current.close();
        }
    }
}
