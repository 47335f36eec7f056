package io.lakecache.store;

import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.metrics.Usage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checksummed entries on local disk. No method throws for a disk fault: it is counted, and the entry is missing. */
public final class DiskStore {
    private static final Logger LOG = LoggerFactory.getLogger(DiskStore.class);
    private static final int FRAMES_PER_READ = 4;
    /** Direct, so that the kernel reads into them without a further copy. There are as many as concurrent reads. */
    private static final Deque<ByteBuffer> SCRATCH = new ConcurrentLinkedDeque<>();

    /** The same for writes, of entries up to the default size of a page. */
    private static final Deque<ByteBuffer> PAGE_BUFFERS = new ConcurrentLinkedDeque<>();

    private static final int PAGE_BUFFER_BYTES = Frames.storedLength(1 << 20);

    private final List<PageDirectory> directories = new ArrayList<>();
    private final WriteQueue queue;
    private final Counters counters;

    /** Opens the store {@code name} in each of the parents, which share the limit equally.  */
    public DiskStore(
            List<Path> parents,
            String name,
            Limit limit,
            Supplier<EvictionPolicy<Long>> policy,
            WriteQueue queue,
            Counters counters)
            throws IOException {
        this.queue = queue;
        this.counters = counters;
        for (Path parent : parents) {
            directories.add(new PageDirectory(parent.resolve(name + "-v" + Frames.VERSION), policy.get()));
        }
        limit.watch(bytes -> directories.forEach(directory -> directory.limit(bytes / parents.size())));
        queue.offer(0, this::restore);
    }

    public long usedBytes() {
        return directories.stream().mapToLong(PageDirectory::usedBytes).sum();
    }

    public void report(Usage.Entries usage) {
        directories.forEach(directory -> directory.report(usage));
    }

    public boolean contains(Fingerprint key) {
        return directory(key).contains(PageDirectory.id(key));
    }

    /** Tells eviction that the entry was wanted again, and what that saved. */
    public void recordUse(Fingerprint key, double nanosPerByte) {
        directory(key).recordUse(PageDirectory.id(key), nanosPerByte);
    }

    /** Zero if there is no such entry. */
    public int length(Fingerprint key) {
        return Math.max(0, Frames.payloadLength(directory(key).storedLength(PageDirectory.id(key))));
    }

    public byte @Nullable [] read(Fingerprint key) {
        int length = length(key);
        if (length <= 0) {
            return null;
        }
        byte[] payload = new byte[length];
        return read(key, length, 0, ByteBuffer.wrap(payload)) ? payload : null;
    }

    /**
     * Fills {@code target} from {@code position} of an entry of known length. Returns false if the entry is missing or
     * damaged; the target may then be partly written.
     */
    public boolean read(Fingerprint key, int entryLength, int position, ByteBuffer target) {
        PageDirectory directory = directory(key);
        long id = PageDirectory.id(key);
        if (!directory.contains(id)) {
            return false;
        }
        ByteBuffer scratch = Objects.requireNonNullElseGet(
                SCRATCH.poll(), () -> ByteBuffer.allocateDirect(FRAMES_PER_READ * Frames.FRAME_BYTES));
        int end = position + target.remaining();
        int framesEnd =
                Math.min(entryLength, (end + Frames.PAYLOAD_BYTES - 1) / Frames.PAYLOAD_BYTES * Frames.PAYLOAD_BYTES);
        try {
            for (int start = position - position % Frames.PAYLOAD_BYTES; start < end; ) {
                int length = Frames.storedLength(Math.min(FRAMES_PER_READ * Frames.PAYLOAD_BYTES, framesEnd - start));
                if (!directory.read(id, Frames.storedLength(start), scratch.slice(0, length))) {
                    return false;
                }
                for (int offset = 0; offset < length; offset += Frames.FRAME_BYTES, start += Frames.PAYLOAD_BYTES) {
                    if (!Frames.isIntact(key, scratch, offset, start, entryLength)) {
                        throw new IOException("Checksum mismatch in entry " + id);
                    }
                    int from = Math.max(position, start);
                    target.put(
                            scratch.slice(offset + from - start, Math.min(end, start + Frames.PAYLOAD_BYTES) - from));
                }
            }
            return true;
        } catch (ClosedByInterruptException e) {
            // The query was cancelled; the disk is fine.
            return false;
        } catch (IOException | RuntimeException e) {
            // The caller reads the source and writes the entry again, which replaces the damaged file.
            fault(e);
            return false;
        } finally {
            SCRATCH.push(scratch);
        }
    }

    /**
     * Writes in the background, or not at all if the disk is too far behind.
     *
     * @param payload called on the writer's thread
     * @param done runs once the entry is stored or given up
     */
    public void writeLater(Fingerprint key, long sizeBytes, Supplier<ByteBuffer> payload, Runnable done) {
        boolean queued = queue.offer(sizeBytes, () -> {
            try {
                write(key, payload.get(), null);
            } catch (RuntimeException e) {
                fault(e);
            } finally {
                done.run();
            }
        });
        if (!queued) {
            counters.increment(Counter.DISK_DROPPED_WRITES);
            done.run();
        }
    }

    /** Writes on the caller's thread. Returns false if the entry was not stored. */
    public boolean write(Fingerprint key, ByteBuffer payload, @Nullable Hold hold) {
        int length = Frames.storedLength(payload.remaining());
        ByteBuffer stored = length > PAGE_BUFFER_BYTES
                ? ByteBuffer.allocate(length)
                : Objects.requireNonNullElseGet(
                        PAGE_BUFFERS.poll(), () -> ByteBuffer.allocateDirect(PAGE_BUFFER_BYTES));
        try {
            if (directory(key).write(PageDirectory.id(key), Frames.encode(key, payload, stored), hold)) {
                return true;
            }
            counters.increment(Counter.DISK_DROPPED_WRITES);
        } catch (IOException | RuntimeException e) {
            fault(e);
        } finally {
            if (stored.isDirect()) {
                PAGE_BUFFERS.push(stored.clear());
            }
        }
        return false;
    }

    /** Holds an entry if it is stored, and is of the right length. */
    public Presence hold(Fingerprint key, int entryLength, Hold hold) {
        try {
            return directory(key).hold(PageDirectory.id(key), Frames.storedLength(entryLength), hold);
        } catch (IOException e) {
            fault(e);
            return Presence.NO_ROOM;
        }
    }

    void holdIfPresent(Fingerprint key, Hold hold) {
        int length = length(key);
        if (length > 0) {
            hold(key, length, hold);
        }
    }

    /** Deletes the entries of some folders, held or not. Throws if one may be left. */
    public void clear(IntPredicate folders) {
        for (PageDirectory directory : directories) {
            try {
                directory.clear(folders);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** The bytes of all the processes that share the directories. */
    public long sharedBytes() {
        return directories.stream().mapToLong(PageDirectory::sharedBytes).sum();
    }

    public long capacityBytes() {
        return directories.stream().mapToLong(PageDirectory::capacityBytes).sum();
    }

    void fit(long minFreeBytes) {
        for (PageDirectory directory : directories) {
            try {
                directory.fit(minFreeBytes);
            } catch (IOException | RuntimeException e) {
                fault(e);
            }
        }
    }

    void fault(Exception cause) {
        counters.increment(Counter.DISK_FAULTS);
        long faults = counters.get(Counter.DISK_FAULTS);
        // A failed disk faults on every page: log the 1st, 2nd, 4th, 8th and so on.
        if (Long.bitCount(faults) == 1) {
            LOG.warn("Cache disk fault {}; queries read the source instead: {}", faults, cause.toString());
        }
    }

    private void restore() {
        for (PageDirectory directory : directories) {
            try {
                directory.restore();
            } catch (IOException | RuntimeException e) {
                fault(e);
            }
        }
    }

    private PageDirectory directory(Fingerprint key) {
        return directories.get(Math.floorMod(key.low(), directories.size()));
    }
}
