package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which stored entries are evicted. Entries used once wait in probation and leave first, so one large
 * scan cannot push out what is used again and again.
 */
final class SegmentedLru {
    private static final double PROTECTED_SHARE = 0.8;

    // Both map an entry to its allocated bytes, least recently used first.
    private final Map<Long, Integer> probation = new LinkedHashMap<>();
    private final Map<Long, Integer> reused = new LinkedHashMap<>();
    private final long maxReusedBytes;
    private long reusedBytes;
    private long totalBytes;

    SegmentedLru(long capacityBytes) {
        maxReusedBytes = (long) (capacityBytes * PROTECTED_SHARE);
    }

    long totalBytes() {
        return totalBytes;
    }

    boolean contains(long id) {
        return probation.containsKey(id) || reused.containsKey(id);
    }

    void addIfAbsent(long id, int bytes) {
        if (!contains(id)) {
            probation.put(id, bytes);
            totalBytes += bytes;
        }
    }

    void recordUse(long id) {
        Integer bytes = take(id);
        if (bytes == null) {
            return;
        }
        reused.put(id, bytes);
        reusedBytes += bytes;
        totalBytes += bytes;
        while (reusedBytes > maxReusedBytes) {
            long coldest = reused.keySet().iterator().next();
            addIfAbsent(coldest, requireNonNull(take(coldest)));
        }
    }

    void remove(long id) {
        take(id);
    }

    Stream<Long> ids() {
        return Stream.concat(probation.keySet().stream(), reused.keySet().stream());
    }

    OptionalLong coldest() {
        Iterator<Long> ids = (probation.isEmpty() ? reused : probation).keySet().iterator();
        return ids.hasNext() ? OptionalLong.of(ids.next()) : OptionalLong.empty();
    }

    private @Nullable Integer take(long id) {
        Integer bytes = reused.remove(id);
        if (bytes != null) {
            reusedBytes -= bytes;
        } else {
            bytes = probation.remove(id);
        }
        totalBytes -= bytes == null ? 0 : bytes;
        return bytes;
    }
}
