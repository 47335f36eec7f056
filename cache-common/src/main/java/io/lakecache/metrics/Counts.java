package io.lakecache.metrics;

import java.io.Serializable;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What some counters stood at. Those at zero are left out. */
public record Counts(Map<Counter, Long> values) implements Serializable {
    public static final Counts NONE = new Counts(Map.of());

    public long sum(Counter... counters) {
        return Stream.of(counters)
                .mapToLong(counter -> values.getOrDefault(counter, 0L))
                .sum();
    }

    public Counts plus(Counts other) {
        Map<Counter, Long> sums = new EnumMap<>(Counter.class);
        sums.putAll(values);
        other.values.forEach((counter, count) -> sums.merge(counter, count, Long::sum));
        return new Counts(sums);
    }

    /** Null if there was nothing to hit. */
    public static @Nullable Double hitRate(long hits, long misses) {
        return hits + misses == 0 ? null : (double) hits / (hits + misses);
    }
}
