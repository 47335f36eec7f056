package io.lakecache.metrics;

import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The counts of a node, or of one scan on it. Safe for concurrent use. */
public final class Counters {
    private static final List<Counter> ALL = List.of(Counter.values());

    private final AtomicLongArray counts = new AtomicLongArray(ALL.size());
    private final @Nullable Counters parent;

    public Counters() {
        this(null);
    }

    private Counters(@Nullable Counters parent) {
        this.parent = parent;
    }

    /** Counts that start at zero, and add to these too. */
    public Counters child() {
        return new Counters(this);
    }

    public void increment(Counter counter) {
        add(counter, 1);
    }

    @SuppressWarnings("EnumOrdinal")
    public void add(Counter counter, long amount) {
        counts.addAndGet(counter.ordinal(), amount);
        if (parent != null) {
            parent.add(counter, amount);
        }
    }

    @SuppressWarnings("EnumOrdinal")
    public long get(Counter counter) {
        return counts.get(counter.ordinal());
    }

    public void forEachNonZero(ObjLongConsumer<Counter> action) {
        for (Counter counter : ALL) {
            long count = get(counter);
            if (count != 0) {
                action.accept(counter, count);
            }
        }
    }
}
