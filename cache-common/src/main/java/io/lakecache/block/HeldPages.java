package io.lakecache.block;

import io.lakecache.key.Fingerprint;
import io.lakecache.store.Hold;
import io.lakecache.store.Presence;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** A warm-up's view of a file: its pages go straight to the disk, under a hold, on the caller's thread. */
public final class HeldPages {
    private final CachedFile file;
    private final BlockCache cache;
    private final Hold hold;

    HeldPages(CachedFile file, BlockCache cache, Hold hold) {
        this.file = file;
        this.cache = cache;
        this.hold = hold;
    }

    public int pageSize() {
        return cache.pageSize;
    }

    public Fingerprint key(long index) {
        return file.page(index).key();
    }

    public int length(long index) {
        return (int) Math.min(cache.pageSize, file.length() - index * cache.pageSize);
    }

    public boolean isStored(long index) {
        return cache.disk.contains(key(index));
    }

    public Presence hold(long index) {
        return cache.disk.hold(key(index), length(index), hold);
    }

    /** Fetches adjacent pages in one request, into {@code buffer}. */
    public List<ByteBuffer> fetch(long first, int count, byte[] buffer) throws IOException {
        file.fetch(first * cache.pageSize, buffer, (count - 1) * cache.pageSize + length(first + count - 1));
        ByteBuffer fetched = ByteBuffer.wrap(buffer);
        return IntStream.range(0, count)
                .mapToObj(page -> fetched.slice(page * cache.pageSize, length(first + page)))
                .toList();
    }

    /** Returns false if the page was not stored after all. */
    public boolean store(long index, ByteBuffer bytes) {
        return cache.disk.write(key(index), bytes, hold);
    }
}
