package io.lakecache.store;

import java.util.function.BiConsumer;
import java.util.concurrent.ConcurrentHashMap;
import io.lakecache.key.Fingerprint;
import java.util.HashMap;
import java.util.function.IntPredicate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Immutable values on the heap, within a byte budget, kept by the time that they save. */
final class BenefitStore<V> {
    /** The key, and the nodes of the map and of the order. */
    private static final int ENTRY_OVERHEAD_BYTES = 240;

    private final Map<Fingerprint, V> values = new ConcurrentHashMap<>();
    private final BenefitOrder<Fingerprint> order = new BenefitOrder<>();
    private final long maxBytes;
    private final BiConsumer<Fingerprint, V> onEviction;

    BenefitStore(long maxBytes, BiConsumer<Fingerprint, V> onEviction) {
        this.maxBytes = maxBytes;
        this.onEviction = onEviction;
    }

    @Nullable V find(Fingerprint key) { return values.get(key); }

    /** Stores the value unless it is the stored one, and counts a use of it. */
    @SuppressWarnings("ReferenceEquality")
    void use(Fingerprint key, V value, long sizeBytes, double nanosPerByte) {
        long charge = ENTRY_OVERHEAD_BYTES + sizeBytes;
        Map<Fingerprint, V> evicted = new HashMap<>();
        synchronized (order) {
            if (values.put(key, value) != value) {
                order.remove(key);
            }
            if (charge > Math.min(maxBytes, Integer.MAX_VALUE)) {
                evicted.put(key, values.remove(key));
            } else {
                order.addIfAbsent(key, (int) charge);
                order.recordUse(key, nanosPerByte);
            }
            while (order.totalBytes() > maxBytes) {
                Fingerprint victim = order.coldest().orElseThrow();
                order.remove(victim);
                evicted.put(victim, values.remove(victim));
            }
        }
        evicted.forEach(onEviction);
    }

    void clear(IntPredicate folders) {
        synchronized (order) {
            for (Fingerprint key : order.keys().filter(stored -> folders.test(stored.folder())).toList()) {
                order.remove(key);
                values.remove(key);
            }
        }
    }

    long usedBytes() {
        synchronized (order) {
            return order.totalBytes();
        }
    }
}
