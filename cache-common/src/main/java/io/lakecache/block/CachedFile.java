package io.lakecache.block;

import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.store.Hold;
import io.lakecache.store.WriteAllowance;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One reader's view of a file through the block cache. Safe for concurrent use if its source is. */
public final class CachedFile {
    private static final int MAX_FETCH_BYTES = 64 << 20;

    private final BlockCache cache;
    private final String location;
    private final FileVersion version;
    private final Source source;
    private final Counters counters;
    private final WriteAllowance allowance;
    private final boolean keepInMemory;
    /** The unread end of the last fetch. The reader is likely to go on there, and the disk may not take it. */
    private volatile Map<Long, ByteBuffer> unread = Map.of();

    /** A reader often returns to a page, which says nothing about whether other queries want it. */
    private final Set<Long> visitedPages = ConcurrentHashMap.newKeySet();

    CachedFile(
            BlockCache cache,
            String location,
            FileVersion version,
            Source source,
            Counters counters,
            WriteAllowance allowance) {
        this.cache = cache;
        this.location = location;
        this.version = version;
        this.source = source;
        this.counters = counters;
        this.allowance = allowance;
        this.keepInMemory = version.confidential() || BlockCache.isMetadata(location);
    }

    public long length() {
        return version.length();
    }

    /** Null if the file must stay off the disk. */
    public @Nullable HeldPages held(Hold hold) {
        return version.confidential() ? null : new HeldPages(this, cache, hold);
    }

    /** Fills the rest of {@code target}, leaving its position unchanged. */
    public void readFully(long position, ByteBuffer target) throws IOException {
        readFully(position, target, 0);
    }

    /** Reads the end of the file, and returns how many bytes that was. */
    public int readTail(byte[] buffer, int offset, int maxLength) throws IOException {
        int count = (int) Math.min(length(), maxLength);
        readFully(length() - count, ByteBuffer.wrap(buffer, offset, count));
        return count;
    }

    /** Like {@link #readFully}, but a read that needs the source goes on beside the caller, and beside other such reads. */
    public void readAsync(long position, ByteBuffer target, CompletableFuture<ByteBuffer> result) {
        boolean stored = !cache.speeds.isDiskSlow()
                && LongStream.rangeClosed(
                                position / cache.pageSize, (position + target.remaining() - 1) / cache.pageSize)
                        .allMatch(index -> cache.disk.contains(page(index).key()));
        Executor executor = stored ? Runnable::run : cache.fetchers;
        executor.execute(() -> {
            try {
                readFully(position, target);
                result.complete(target);
            } catch (IOException | RuntimeException | Error e) {
                result.completeExceptionally(e);
            }
        });
    }

    /** If the read's last page has to be fetched, the next {@code readAheadBytes} come in the same request. */
    void readFully(long position, ByteBuffer target, long readAheadBytes) throws IOException {
        if (position < 0 || target.remaining() > length() - position) {
            throw new EOFException("Cannot read %s bytes at %s of %s, whose length is %s"
                    .formatted(target.remaining(), position, location, length()));
        }
        if (!target.hasRemaining()) {
            return;
        }
        Read read = new Read(position, target);
        List<Page> missing = new ArrayList<>();
        long last = (read.end() - 1) / cache.pageSize;
        for (long index = position / cache.pageSize; index <= last; index++) {
            Page page = page(index);
            if (!copyStored(page, read)) {
                missing.add(page);
            }
        }
        if (!missing.isEmpty()) {
            load(missing, read, Math.min(length(), read.end() + readAheadBytes));
        }
    }

    private boolean copyStored(Page page, Read read) {
        boolean firstVisit = visitedPages.add(page.index());
        ByteBuffer bytes = keepInMemory ? cache.memory.find(page.key()) : unread.get(page.index());
        if (bytes == null && keepInMemory) {
            ByteBuffer whole = ByteBuffer.allocate(page.length());
            if (!readDisk(page, 0, whole.duplicate())) {
                return false;
            }
            cache.memory.put(page.key(), whole);
            bytes = whole;
        }
        if (bytes != null) {
            read.copy(page, bytes);
        } else if (!readDisk(page, read.offsetIn(page), read.window(page))) {
            return false;
        }
        if (firstVisit) {
            cache.disk.recordUse(page.key(), 1);
        }
        counters.add(Counter.BLOCK_HIT_BYTES, read.window(page).remaining());
        return true;
    }

    private boolean readDisk(Page page, int position, ByteBuffer target) {
        long start = cache.speeds.now();
        if (cache.speeds.isDiskSlow() || !cache.disk.read(page.key(), page.length(), position, target)) {
            return false;
        }
        cache.speeds.noteDisk(start);
        return true;
    }

    /** Fetches the pages that nobody else is fetching, and only then waits for the others, so readers never deadlock. */
    private void load(List<Page> missing, Read read, long readAheadEnd) throws IOException {
        Map<Page, CompletableFuture<ByteBuffer>> others = new LinkedHashMap<>();
        List<Claim> run = new ArrayList<>();
        try {
            for (Page page : missing) {
                if (!run.isEmpty()
                        && (run.get(run.size() - 1).page().index() != page.index() - 1
                                || (long) run.size() * cache.pageSize >= MAX_FETCH_BYTES)) {
                    fetch(run, read);
                }
                Claim claim = new Claim(page, new CompletableFuture<>());
                CompletableFuture<ByteBuffer> other = cache.arriving.putIfAbsent(page.key(), claim.bytes());
                if (other != null) {
                    others.put(page, other);
                } else if (copyStored(page, read)) {
                    // Another reader's copy reached the disk since we looked.
                    release(claim);
                } else {
                    run.add(claim);
                }
            }
            if (!run.isEmpty()) {
                extend(run, read, readAheadEnd);
                fetch(run, read);
            }
        } finally {
            run.forEach(this::release);
        }
        for (Map.Entry<Page, CompletableFuture<ByteBuffer>> other : others.entrySet()) {
            await(other.getKey(), other.getValue(), read);
        }
    }

    /** Adds to a run that ends the read the pages after it, as far as they are missing too. */
    private void extend(List<Claim> run, Read read, long readAheadEnd) {
        for (Page page = run.get(run.size() - 1).page(); page.end() >= read.end() && page.end() < readAheadEnd; ) {
            page = page(page.index() + 1);
            Claim claim = new Claim(page, new CompletableFuture<>());
            if (cache.arriving.putIfAbsent(page.key(), claim.bytes()) != null) {
                return;
            }
            if (!cache.speeds.isDiskSlow() && cache.disk.contains(page.key())) {
                release(claim);
                return;
            }
            run.add(claim);
        }
    }

    /** Fetches adjacent pages in one request, and empties {@code run}. */
    private void fetch(List<Claim> run, Read read) throws IOException {
        long start = run.get(0).page().start();
        byte[] fetched = new byte[(int) (run.get(run.size() - 1).page().end() - start)];
        long startNanos = cache.speeds.now();
        fetch(start, fetched, fetched.length);
        cache.speeds.noteSource(startNanos, run.size());
        boolean bypass = cache.speeds.isDiskSlow();
        counters.add(Counter.DISK_BYPASSED_BYTES, bypass ? fetched.length : 0);
        Map<Long, ByteBuffer> ahead = new HashMap<>();
        for (Claim claim : run) {
            Page page = claim.page();
            int offset = (int) (page.start() - start);
            ByteBuffer bytes = ByteBuffer.wrap(fetched).slice(offset, page.length());
            if (page.start() < read.end()) {
                read.copy(page, bytes);
            }
            visitedPages.add(page.index());
            if (keepInMemory) {
                cache.memory.put(page.key(), copy(bytes));
            }
            claim.bytes().complete(bytes);
            if (!keepInMemory && page.end() > read.end()) {
                ahead.put(page.index(), copy(bytes));
            }
            if (version.confidential() || bypass || !allowance.take(page.length())) {
                release(claim);
            } else {
                cache.disk.writeLater(page.key(), page.length(), () -> bytes, () -> release(claim));
            }
        }
        unread = ahead;
        run.clear();
    }

    /** A slice would keep the whole of its fetch alive. */
    private static ByteBuffer copy(ByteBuffer page) {
        return ByteBuffer.allocate(page.remaining()).put(page.duplicate()).flip();
    }

    void fetch(long position, byte[] buffer, int length) throws IOException {
        source.readFully(position, buffer, 0, length);
        counters.increment(Counter.BLOCK_FETCHES);
        counters.add(Counter.BLOCK_FETCHED_BYTES, length);
    }

    private void await(Page page, CompletableFuture<ByteBuffer> bytes, Read read) throws IOException {
        try {
            read.copy(page, bytes.get());
            counters.add(Counter.BLOCK_HIT_BYTES, read.window(page).remaining());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while reading " + location);
        } catch (ExecutionException | CancellationException e) {
            // The other reader's failure is its own: it may have been cancelled, or have other credentials.
            load(List.of(page), read, 0);
        }
    }

    private void release(Claim claim) {
        cache.arriving.remove(claim.page().key(), claim.bytes());
        claim.bytes().cancel(false);
    }

    Page page(long index) {
        long start = index * cache.pageSize;
        Fingerprint key = Fingerprint.of("page")
                .add(version.id())
                .add(cache.pageSize)
                .add(index)
                .buildBeside(version.id());
        return new Page(key, index, start, (int) Math.min(cache.pageSize, length() - start));
    }

    record Page(Fingerprint key, long index, long start, int length) {
        long end() {
            return start + length;
        }
    }

    private record Claim(Page page, CompletableFuture<ByteBuffer> bytes) {}

    /** The bytes of the file from {@code position} on that the caller wants in {@code target}. */
    private record Read(long position, ByteBuffer target) {
        long end() {
            return position + target.remaining();
        }

        int offsetIn(Page page) {
            return (int) Math.max(0, position - page.start());
        }

        /** The part of the target that comes from a page. */
        ByteBuffer window(Page page) {
            long from = Math.max(position, page.start());
            return target.slice(
                    target.position() + (int) (from - position), (int) (Math.min(end(), page.end()) - from));
        }

        void copy(Page page, ByteBuffer bytes) {
            ByteBuffer window = window(page);
            window.put(bytes.slice(offsetIn(page), window.remaining()));
        }
    }
}
