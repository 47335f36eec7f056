package io.lakecache.fetch;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The sums of a warm-up over a range, a partition, a node or a cluster. Safe for concurrent use. */
public final class Tally {
    /** What is summed. */
    public enum Measure {
        FOUND_BYTES,
        FOUND_PAGES,
        FOUND_NANOS,
        WRITTEN_BYTES,
        WRITTEN_PAGES,
        WRITTEN_NANOS,
        /** There was no room to hold them. */
        UNFIT_BYTES,
        /** They are of files that the block cache keeps off the disk. */
        UNCACHEABLE_BYTES,
        USED_BYTES,
        CAPACITY_BYTES
    }

    private final Map<Measure, Long> sums = new ConcurrentHashMap<>();

    public void add(Measure measure, long amount) {
        sums.merge(measure, amount, Long::sum);
    }

    public long get(Measure measure) {
        return sums.getOrDefault(measure, 0L);
    }

    public long cachedBytes() {
        return get(Measure.FOUND_BYTES) + get(Measure.WRITTEN_BYTES);
    }

    public long wantedBytes() {
        return cachedBytes() + get(Measure.UNFIT_BYTES) + get(Measure.UNCACHEABLE_BYTES);
    }
}
