package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Immutable values on the heap, within a byte budget, kept by the time that they save. */
public final class BenefitStore<V> {
    /** The key, and the nodes of the map and of the order. */
    private static final int ENTRY_OVERHEAD_BYTES = 240;

    private final Map<Fingerprint, V> values = new ConcurrentHashMap<>();
    private final BenefitOrder<Fingerprint> order = new BenefitOrder<>();
    private final Limit limit;
    private final BiConsumer<Fingerprint, V> onEviction;
    private int maxEntries = Integer.MAX_VALUE;

    public BenefitStore(Limit limit, BiConsumer<Fingerprint, V> onEviction) {
        this.limit = limit;
        this.onEviction = onEviction;
        limit.watch(bytes -> {
            synchronized (order) {
                shrink(onEviction);
            }
        });
    }

    public @Nullable V find(Fingerprint key) {
        return values.get(key);
    }

    /** Stores the value unless it is the stored one, and counts a use of it. */
    @SuppressWarnings("ReferenceEquality")
    public void use(Fingerprint key, V value, long sizeBytes, double nanosPerByte) {
        long charge = ENTRY_OVERHEAD_BYTES + sizeBytes;
        Map<Fingerprint, V> evicted = new HashMap<>();
        synchronized (order) {
            if (values.put(key, value) != value) {
                order.remove(key);
            }
            if (charge > Math.min(limit.bytes(), Integer.MAX_VALUE)) {
                values.remove(key);
                evicted.put(key, value);
            } else {
                order.addIfAbsent(key, (int) charge);
                order.recordUse(key, nanosPerByte);
            }
            shrink(evicted::put);
        }
        evicted.forEach(onEviction);
    }

    public void limitEntries(int count) {
        synchronized (order) {
            maxEntries = count;
            shrink(onEviction);
        }
    }

    private void shrink(BiConsumer<Fingerprint, V> evicted) {
        while (order.totalBytes() > limit.bytes() || values.size() > maxEntries) {
            Fingerprint victim = order.coldest().orElseThrow();
            order.remove(victim);
            evicted.accept(victim, requireNonNull(values.remove(victim)));
        }
    }

    public void clear(IntPredicate folders) {
        synchronized (order) {
            for (Fingerprint key :
                    order.keys().filter(stored -> folders.test(stored.folder())).toList()) {
                order.remove(key);
                values.remove(key);
            }
        }
    }

    public void report(Usage.Entries usage) {
        synchronized (order) {
            order.forEach((key, bytes) -> usage.add(key.folder(), bytes));
        }
    }

    public long usedBytes() {
        synchronized (order) {
            return order.totalBytes();
        }
    }
}
