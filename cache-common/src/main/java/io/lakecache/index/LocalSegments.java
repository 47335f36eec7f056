package io.lakecache.index;

import io.lakecache.config.KeyIndex;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import io.lakecache.store.BenefitStore;
import io.lakecache.store.DiskStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A node's own copies of segments. One on disk is read a few frames at a time, so it needs no memory. */
final class LocalSegments {
    /** With more keys than this, one read of the whole segment is quicker than two for each key. */
    private static final int FEW_KEYS = 32;

    /** All segments save about the same for their bytes. */
    private static final double NANOS_PER_BYTE = 1;

    private final BenefitStore<byte[]> memory;
    private final DiskStore disk;

    LocalSegments(Limit memoryLimit, DiskStore disk) {
        this.memory = new BenefitStore<>(memoryLimit, (key, value) -> {});
        this.disk = disk;
    }

    /** Returns false if there is no room. */
    boolean put(Fingerprint key, byte[] value, KeyIndex.Persistence persistence) {
        if (persistence == KeyIndex.Persistence.MEMORY) {
            memory.use(key, value, value.length, NANOS_PER_BYTE);
            return memory.find(key) != null;
        }
        return disk.write(key, ByteBuffer.wrap(value), null);
    }

    byte @Nullable [] read(Fingerprint key, KeyIndex.Persistence persistence) {
        if (persistence != KeyIndex.Persistence.MEMORY) {
            disk.recordUse(key, NANOS_PER_BYTE);
            return disk.read(key);
        }
        byte[] value = memory.find(key);
        if (value != null) {
            memory.use(key, value, value.length, NANOS_PER_BYTE);
        }
        return value;
    }

    /** Reading throws if the segment is missing or damaged. */
    Segment.Bytes open(Fingerprint key, KeyIndex.Persistence persistence, int keyCount) throws IOException {
        if (persistence == KeyIndex.Persistence.MEMORY || keyCount > FEW_KEYS) {
            byte[] whole = read(key, persistence);
            if (whole == null) {
                throw new FileNotFoundException("A segment is gone");
            }
            return (position, length) -> ByteBuffer.wrap(whole).slice(position, length);
        }
        int total = disk.length(key);
        disk.recordUse(key, NANOS_PER_BYTE);
        return (position, length) -> {
            ByteBuffer part = ByteBuffer.allocate(length);
            if (position + length > total || !disk.read(key, total, position, part)) {
                throw new FileNotFoundException("A segment is gone");
            }
            return part.flip();
        };
    }

    void clear(IntPredicate folders) {
        memory.clear(folders);
        disk.clear(folders);
    }

    long memoryBytes() {
        return memory.usedBytes();
    }

    void reportMemory(Usage.Entries usage) {
        memory.report(usage);
    }
}
