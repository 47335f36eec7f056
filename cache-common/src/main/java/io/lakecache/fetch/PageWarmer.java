package io.lakecache.fetch;

import io.lakecache.block.HeldPages;
import io.lakecache.fetch.Tally.Measure;
import io.lakecache.key.Fingerprint;
import io.lakecache.store.Presence;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Brings pages to the disk for one warm-up. Ranges share footers and borders, and each page is handled and counted once. */
final class PageWarmer {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    /** Each of a warm-up's threads reuses its buffer, which goes when the thread does. */
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(() -> new byte[0]);

    private final ConcurrentMap<Fingerprint, CompletableFuture<Void>> visited = new ConcurrentHashMap<>();

    /** Handles its own pages first, and only then waits for those that others are handling, so it cannot deadlock. */
    void warm(HeldPages pages, Span span, Tally tally) throws IOException {
        CompletableFuture<Void> own = new CompletableFuture<>();
        List<Long> claimed = new ArrayList<>();
        List<CompletableFuture<Void>> others = new ArrayList<>();
        for (long index = span.start() / pages.pageSize(); index * pages.pageSize() < span.end(); index++) {
            CompletableFuture<Void> other = visited.putIfAbsent(pages.key(index), own);
            if (other == null) {
                claimed.add(index);
            } else {
                others.add(other);
            }
        }
        try {
            fetch(
                    pages,
                    claimed.stream()
                            .filter(index -> isMissing(pages, index, tally))
                            .toList(),
                    tally);
            claimed.forEach(index -> visited.put(pages.key(index), DONE));
            own.complete(null);
        } catch (IOException | RuntimeException | Error e) {
            claimed.forEach(index -> visited.remove(pages.key(index)));
            own.completeExceptionally(e);
            throw e;
        }
        others.forEach(CompletableFuture::join);
    }

    void count(HeldPages pages, Span span, Tally tally) {
        for (long index = span.start() / pages.pageSize(); index * pages.pageSize() < span.end(); index++) {
            if (pages.isStored(index) && visited.putIfAbsent(pages.key(index), DONE) == null) {
                tally.add(Measure.FOUND_BYTES, pages.length(index));
            }
        }
    }

    private static boolean isMissing(HeldPages pages, long index, Tally tally) {
        long start = System.nanoTime();
        Presence presence = pages.hold(index);
        if (presence == Presence.HELD) {
            tally.add(Measure.FOUND_BYTES, pages.length(index));
            tally.add(Measure.FOUND_PAGES, 1);
            tally.add(Measure.FOUND_NANOS, System.nanoTime() - start);
        } else if (presence == Presence.NO_ROOM) {
            tally.add(Measure.UNFIT_BYTES, pages.length(index));
        }
        return presence == Presence.MISSING;
    }

    private static void fetch(HeldPages pages, List<Long> missing, Tally tally) throws IOException {
        for (Span run :
                Span.merge(missing.stream().map(index -> Span.of(index, 1)).toList(), 0)) {
            long index = run.start();
            if (BUFFER.get().length < run.length() * pages.pageSize()) {
                BUFFER.set(new byte[(int) run.length() * pages.pageSize()]);
            }
            for (ByteBuffer bytes : pages.fetch(run.start(), (int) run.length(), BUFFER.get())) {
                long start = System.nanoTime();
                if (pages.store(index, bytes)) {
                    tally.add(Measure.WRITTEN_BYTES, pages.length(index));
                    tally.add(Measure.WRITTEN_PAGES, 1);
                    tally.add(Measure.WRITTEN_NANOS, System.nanoTime() - start);
                } else {
                    tally.add(Measure.UNFIT_BYTES, pages.length(index));
                }
                index++;
            }
        }
    }
}
