package io.lakecache.fetch;

import static java.util.Objects.requireNonNull;

import io.lakecache.block.CachedFile;
import io.lakecache.block.HeldPages;
import io.lakecache.block.Source;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches what a reader of one range will ask for, in parallel and without decoding it. Closing it cancels the rest. */
public final class RangeWarmup implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RangeWarmup.class);

    private final WarmupRun run;
    private final Tally tally = new Tally();
    private final CompletableFuture<Void> done;
    private volatile boolean closed;

    private interface Step {
        void run() throws IOException;
    }

    RangeWarmup(WarmupRun run, List<Extent> extents) {
        this.run = run;
        this.done = all(extents.stream().map(this::warm));
    }

    /** Fails as the source did. */
    public CompletableFuture<Void> done() {
        return done;
    }

    public long fetchedBytes() {
        return tally.get(Tally.Measure.WRITTEN_BYTES);
    }

    /** Call it once, when the range is done. */
    public WarmupReport report(WarmupReport.Node node, String partition) {
        run.reportUsage(tally);
        return WarmupReport.of(node, partition, tally);
    }

    @Override
    public void close() {
        closed = true;
    }

    private CompletableFuture<Void> warm(Extent extent) {
        AtomicReference<Closeable> stream = new AtomicReference<>(() -> {});
        List<Step> requests = new ArrayList<>();
        return submit(() -> {
                    Extent.Opened opened = extent.opener().open();
                    stream.set(opened.stream());
                    requests.addAll(plan(opened.file(), extent));
                })
                .thenCompose(unused -> all(requests.stream().map(this::submit)))
                .whenComplete((unused, failure) -> runUnchecked(requireNonNull(stream.get())::close));
    }

    private List<Step> plan(@Nullable CachedFile file, Extent extent) {
        HeldPages pages = file == null ? null : file.held(run.warming.hold());
        if (file == null || pages == null) {
            tally.add(Tally.Measure.UNCACHEABLE_BYTES, extent.length());
            return List.of();
        }
        if (run.warming.pages() == Warming.Pages.COUNT) {
            run.pages.count(
                    pages, new Span(extent.start(), Math.min(file.length(), extent.start() + extent.length())), tally);
            return List.of();
        }
        int pageSize = pages.pageSize();
        List<Span> aligned = spans(file, pages, extent).stream()
                .filter(span -> span.length() > 0)
                .map(span -> new Span(
                        Math.max(0, span.start()) / pageSize * pageSize,
                        Math.min(file.length(), (span.end() + pageSize - 1) / pageSize * pageSize)))
                .toList();
        long step = Math.max(1, run.requestBytes() / pageSize) * pageSize;
        List<Step> requests = new ArrayList<>();
        for (Span span : Span.merge(aligned, 0)) {
            for (long start = span.start(); start < span.end(); start += step) {
                Span piece = new Span(start, Math.min(span.end(), start + step));
                requests.add(() -> run.pages.warm(pages, piece, tally));
            }
        }
        return requests;
    }

    private List<Span> spans(CachedFile file, HeldPages pages, Extent extent) {
        Span range = Span.of(extent.start(), extent.length());
        Source warmed = (position, buffer, offset, length) -> {
            run.pages.warm(pages, new Span(position, Math.min(file.length(), position + length)), tally);
            file.readFully(position, ByteBuffer.wrap(buffer, offset, length));
        };
        try {
            return file.length() <= pages.pageSize()
                    ? List.of(Span.of(0, file.length()))
                    : extent.layout().spans(warmed, file.length(), range);
        } catch (IOException | RuntimeException e) {
            // An encrypted footer, for one. If the source is at fault, it fails again.
            LOG.debug("Cannot read a footer, so the whole range is warmed", e);
            return List.of(range);
        }
    }

    private CompletableFuture<Void> submit(Step step) {
        return CompletableFuture.runAsync(
                () -> {
                    if (closed) {
                        throw new CancellationException("The warm-up was cancelled");
                    }
                    runUnchecked(step);
                },
                run.threads);
    }

    private static void runUnchecked(Step step) {
        try {
            step.run();
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    private static CompletableFuture<Void> all(Stream<CompletableFuture<Void>> parts) {
        return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new));
    }
}
