package io.lakecache.metrics;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.IntToLongFunction;

/** A number for each counter. Safe for concurrent use. */
@SuppressWarnings("EnumOrdinal")
final class Tallies {
    private static final List<Counter> ALL = List.of(Counter.values());

    private final AtomicLongArray counts = new AtomicLongArray(ALL.size());

    void add(Counter counter, long amount) {
        counts.addAndGet(counter.ordinal(), amount);
    }

    long get(Counter counter) {
        return counts.get(counter.ordinal());
    }

    Counts read() {
        return collect(counts::get);
    }

    Counts take() {
        return collect(index -> counts.getAndSet(index, 0));
    }

    private static Counts collect(IntToLongFunction reading) {
        Map<Counter, Long> values = new EnumMap<>(Counter.class);
        for (Counter counter : ALL) {
            long count = reading.applyAsLong(counter.ordinal());
            if (count != 0) {
                values.put(counter, count);
            }
        }
        return new Counts(values);
    }
}
