package io.lakecache.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import java.util.function.IntPredicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Immutable values on the heap, within a byte budget. */
public final class MemoryStore<V> {
    /** The key, the map's node and the policy's node. */
    private static final int ENTRY_OVERHEAD_BYTES = 160;

    private final Cache<Fingerprint, V> cache;

    public MemoryStore(Limit limit, ToLongFunction<V> sizeBytes) {
        cache = Caffeine.newBuilder()
                .maximumWeight(limit.bytes())
                .weigher((Fingerprint key, V value) ->
                        (int) Math.min(Integer.MAX_VALUE, ENTRY_OVERHEAD_BYTES + sizeBytes.applyAsLong(value)))
                .executor(Runnable::run)
                .build();
        limit.watch(cache.policy().eviction().orElseThrow()::setMaximum);
    }

    public @Nullable V find(Fingerprint key) {
        return cache.getIfPresent(key);
    }

    public void put(Fingerprint key, V value) {
        cache.put(key, value);
    }

    public void clear(IntPredicate folders) {
        cache.asMap().keySet().removeIf(key -> folders.test(key.folder()));
    }

    public void report(Usage.Entries usage) {
        Policy.Eviction<Fingerprint, V> weights = cache.policy().eviction().orElseThrow();
        cache.asMap()
                .keySet()
                .forEach(key -> usage.add(key.folder(), weights.weightOf(key).orElse(0)));
    }

    public long usedBytes() {
        cache.cleanUp();
        return cache.policy().eviction().orElseThrow().weightedSize().orElseThrow();
    }
}
