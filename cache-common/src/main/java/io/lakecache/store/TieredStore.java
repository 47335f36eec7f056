package io.lakecache.store;

import io.lakecache.key.Fingerprint;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Immutable values in memory, with a copy on disk that outlasts eviction and restarts. */
public final class TieredStore<V> {

    private final MemoryStore<V> memory;
    private final DiskStore disk;
    private final ToLongFunction<V> sizeBytes;

    public TieredStore(long maxMemoryBytes, ToLongFunction<V> sizeBytes, DiskStore disk) {
        this.memory = new MemoryStore<>(maxMemoryBytes, sizeBytes);
        this.disk = disk;
        this.sizeBytes = sizeBytes;
    }

    public @Nullable V load(Fingerprint key, Tiers tiers, Function<byte[], V> decoder) {
        V value = memory.find(key);
        if (!tiers.onDisk()) {
            return value;
        }
        if (value == null) {
            byte[] stored = disk.read(key);
            if (stored == null) {
                return null;
            }
            try {
                value = decoder.apply(stored);
            } catch (RuntimeException e) {
                disk.fault(e);
                return null;
            }
            memory.put(key, value);
        }
        disk.recordUse(key);
        if (tiers.hold() != null) {
            disk.holdIfPresent(key, tiers.hold());
        }
        return value;
    }

    /** The encoder runs later, on another thread, unless the entry is to be held. */
    public void put(Fingerprint key, V value, Tiers tiers, Supplier<ByteBuffer> encoder) {
        memory.put(key, value);
        if (tiers.onDisk() && (tiers.hold() == null || !disk.write(key, encoder.get(), tiers.hold()))) {
            disk.writeLater(key, sizeBytes.applyAsLong(value), encoder, () -> {});
        }
    }

    public void clear(IntPredicate folders) {
        memory.clear(folders);
        disk.clear(folders);
    }

    public long memoryBytes() {
        return memory.usedBytes();
    }

    public long diskBytes() {
        return disk.usedBytes();
    }
}
