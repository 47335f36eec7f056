package io.lakecache.store;

import io.lakecache.config.Layer;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Immutable values in memory, with a copy on disk that outlasts eviction and restarts, and one in the shared tier. The first two keep what saves most time. */
public final class TieredStore<V> {
    private final BenefitStore<V> memory;
    private final DiskStore disk;
    private final SharedTier shared;
    private final Layer layer;
    private final ToLongFunction<V> sizeBytes;

    /** {@code onEviction} is told of each value that leaves the memory for want of room. */
    public TieredStore(
            Limit memoryLimit,
            ToLongFunction<V> sizeBytes,
            DiskStore disk,
            SharedTier shared,
            Layer layer,
            BiConsumer<Fingerprint, V> onEviction) {
        this.memory = new BenefitStore<>(memoryLimit, onEviction);
        this.disk = disk;
        this.shared = shared;
        this.layer = layer;
        this.sizeBytes = sizeBytes;
    }

    /** Follow it with {@link #use} if the value is of use. */
    public @Nullable V find(Fingerprint key, Tiers tiers, Function<byte[], V> decoder) {
        V value = memory.find(key);
        byte[] stored = value == null && tiers.onDisk() ? disk.read(key) : null;
        try {
            value = stored == null ? value : decoder.apply(stored);
        } catch (RuntimeException e) {
            disk.fault(e);
        }
        return value != null || !tiers.shared()
                ? value
                : shared.read(layer, key, fetched -> {
                    V decoded = decoder.apply(fetched);
                    disk.writeLater(key, fetched.length, () -> ByteBuffer.wrap(fetched), () -> {});
                    return decoded;
                });
    }

    /** Counts a use of a value that was found, and the time that it saved for each of its bytes. */
    public void use(Fingerprint key, V value, Tiers tiers, double nanosPerByte) {
        keep(key, value, nanosPerByte);
        if (tiers.onDisk()) {
            disk.recordUse(key, nanosPerByte);
            if (tiers.hold() != null) {
                disk.holdIfPresent(key, tiers.hold());
            }
        }
    }

    /** The encoder runs later, on another thread, unless the entry is to be held. */
    public void put(Fingerprint key, V value, Tiers tiers, double nanosPerByte, Supplier<ByteBuffer> encoder) {
        keep(key, value, nanosPerByte);
        if (tiers.shared()) {
            shared.writeLater(layer, key, sizeBytes.applyAsLong(value), encoder);
        }
        if (tiers.onDisk()
                && (tiers.hold() == null
                        ? tiers.allowance().take(sizeBytes.applyAsLong(value))
                        : !disk.write(key, encoder.get(), tiers.hold()))) {
            disk.writeLater(key, sizeBytes.applyAsLong(value), encoder, () -> disk.recordUse(key, nanosPerByte));
        }
    }

    public void clear(IntPredicate folders) {
        memory.clear(folders);
        disk.clear(folders);
        shared.clear(layer, folders);
    }

    public void reportMemory(Usage.Entries usage) {
        memory.report(usage);
    }

    public long memoryBytes() {
        return memory.usedBytes();
    }

    private void keep(Fingerprint key, V value, double nanosPerByte) {
        long size = sizeBytes.applyAsLong(value);
        EntryUsed.record(key, size, nanosPerByte);
        memory.use(key, value, size, nanosPerByte);
    }
}
