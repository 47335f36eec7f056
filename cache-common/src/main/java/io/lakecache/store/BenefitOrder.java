package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import com.google.common.math.IntMath;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/**
 * Evicts what saves the least time for its bytes, counting every use: Cherkasova's greedy dual-size frequency policy. A
 * new entry that is worth less than all others is the first to go, which makes this the admission rule too.
 */
public final class BenefitOrder<K> implements EvictionPolicy<K> {
    private static final int MAX_REMEMBERED = 20_000;

    /** A place in the order. */
    private record Rank(double worth, long sequence) implements Comparable<Rank> {
        @Override
        public int compareTo(Rank other) {
            return worth != other.worth ? Double.compare(worth, other.worth) : Long.compare(sequence, other.sequence);
        }
    }

    /** A use only raises {@code earned}. The entry moves there once it has come to the front, so a look-up costs no reordering. */
    private static final class Entry {
        final int bytes;
        int uses;
        Rank earned;
        Rank queued;

        Entry(int bytes, int uses, Rank rank) {
            this.bytes = bytes;
            this.uses = uses;
            this.earned = rank;
            this.queued = rank;
        }
    }

    private final Map<K, Entry> entries = new HashMap<>();
    private final NavigableMap<Rank, K> queue = new TreeMap<>();

    /** The uses of entries that have left, oldest first, so that one that keeps coming back earns its place. */
    private final Map<K, Integer> formerUses = new LinkedHashMap<>();

    /** The worth of the last victim. Later uses start from it, and so overtake entries that are no longer used. */
    private double floor;

    private long totalBytes;
    private long sequence;

    @Override
    public long totalBytes() {
        return totalBytes;
    }

    @Override
    public boolean contains(K key) {
        return entries.containsKey(key);
    }

    @Override
    public void addIfAbsent(K key, int bytes) {
        if (!contains(key)) {
            Entry entry = new Entry(
                    bytes, Objects.requireNonNullElse(formerUses.remove(key), 0), new Rank(floor, sequence++));
            entries.put(key, entry);
            queue.put(entry.queued, key);
            totalBytes += bytes;
        }
    }

    @Override
    public void recordUse(K key, double nanosPerByte) {
        Entry entry = entries.get(key);
        if (entry != null) {
            entry.uses = IntMath.saturatedAdd(entry.uses, 1);
            entry.earned = new Rank(floor + entry.uses * nanosPerByte, sequence++);
            if (entry.earned.compareTo(entry.queued) < 0) {
                move(entry);
            }
        }
    }

    @Override
    public void remove(K key) {
        Entry entry = entries.remove(key);
        if (entry != null) {
            queue.remove(entry.queued);
            totalBytes -= entry.bytes;
            formerUses.put(key, entry.uses);
            if (formerUses.size() > Math.min(MAX_REMEMBERED, 4 * entries.size() + 16)) {
                formerUses.remove(formerUses.keySet().iterator().next());
            }
        }
    }

    @Override
    public Stream<K> keys() {
        return entries.keySet().stream();
    }

    @Override
    public void forEach(ObjIntConsumer<K> action) {
        entries.forEach((key, entry) -> action.accept(key, entry.bytes));
    }

    @Override
    public Optional<K> coldest() {
        while (!queue.isEmpty()) {
            K key = queue.firstEntry().getValue();
            Entry entry = requireNonNull(entries.get(key));
            if (entry.queued.equals(entry.earned)) {
                floor = entry.earned.worth();
                return Optional.of(key);
            }
            move(entry);
        }
        return Optional.empty();
    }

    private void move(Entry entry) {
        queue.put(entry.earned, queue.remove(entry.queued));
        entry.queued = entry.earned;
    }
}
