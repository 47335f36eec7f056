package io.lakecache.metrics;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** A node's counts by table or by filter, for those that are used most. */
public final class Breakdown<K> {
    private static final int MAX_KEYS = 4_000;

    private final Cache<K, Tallies> byKey =
            Caffeine.newBuilder().maximumSize(MAX_KEYS).executor(Runnable::run).build();

    public Map<K, Counts> read() {
        return collect(Tallies::read);
    }

    /** Reads, and starts again from zero. */
    public Map<K, Counts> take() {
        return collect(Tallies::take);
    }

    public void add(K key, Counts counts) {
        counts.values().forEach(of(key)::add);
    }

    Tallies of(K key) {
        return requireNonNull(byKey.get(key, unused -> new Tallies()));
    }

    private Map<K, Counts> collect(Function<Tallies, Counts> reading) {
        Map<K, Counts> all = new HashMap<>();
        byKey.asMap().forEach((key, tallies) -> all.put(key, reading.apply(tallies)));
        all.values().removeIf(Counts.NONE::equals);
        return all;
    }
}
