package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * For entries that all save the same time for their bytes. Entries used once wait in probation and leave first, so one large
 * scan cannot push out what is used again and again.
 */
public final class SegmentedLru<K> implements EvictionPolicy<K> {
    private static final double PROTECTED_SHARE = 0.8;

    // Both map an entry to its allocated bytes, least recently used first.
    private final Map<K, Integer> probation = new LinkedHashMap<>();
    private final Map<K, Integer> reused = new LinkedHashMap<>();
    private long maxReusedBytes;
    private long reusedBytes;
    private long totalBytes;

    @Override
    public void resize(long capacityBytes) {
        maxReusedBytes = (long) (capacityBytes * PROTECTED_SHARE);
    }

    @Override
    public long totalBytes() {
        return totalBytes;
    }

    @Override
    public boolean contains(K id) {
        return probation.containsKey(id) || reused.containsKey(id);
    }

    @Override
    public void addIfAbsent(K id, int bytes) {
        if (!contains(id)) {
            probation.put(id, bytes);
            totalBytes += bytes;
        }
    }

    @Override
    public void recordUse(K id, double nanosPerByte) {
        Integer bytes = take(id);
        if (bytes == null) {
            return;
        }
        reused.put(id, bytes);
        reusedBytes += bytes;
        totalBytes += bytes;
        while (reusedBytes > maxReusedBytes) {
            K coldest = reused.keySet().iterator().next();
            addIfAbsent(coldest, requireNonNull(take(coldest)));
        }
    }

    @Override
    public void remove(K id) {
        take(id);
    }

    @Override
    public Stream<K> keys() {
        return Stream.concat(probation.keySet().stream(), reused.keySet().stream());
    }

    @Override
    public void forEach(ObjIntConsumer<K> action) {
        probation.forEach(action::accept);
        reused.forEach(action::accept);
    }

    @Override
    public Optional<K> coldest() {
        return (probation.isEmpty() ? reused : probation).keySet().stream().findFirst();
    }

    private @Nullable Integer take(K id) {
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
