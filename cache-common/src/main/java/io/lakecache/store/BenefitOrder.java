package io.lakecache.store;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/**
 * Evicts what saves the least time for its bytes, counting every use: Cherkasova's greedy dual-size frequency policy. A
 * new entry that is worth less than all others is the first to go, which makes this the admission rule too.
 */
public final class BenefitOrder<K> implements EvictionPolicy<K> {
    private static final int MAX_REMEMBERED = 20_000;

    private record Entry<K>(K key, int bytes, int uses, double worth, long sequence) {}

    private final Map<K, Entry<K>> entries = new HashMap<>();
    private final NavigableSet<Entry<K>> byWorth =
            new TreeSet<>(Comparator.<Entry<K>>comparingDouble(Entry::worth).thenComparingLong(Entry::sequence));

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
            put(new Entry<>(key, bytes, Objects.requireNonNullElse(formerUses.remove(key), 0), floor, sequence++));
            totalBytes += bytes;
        }
    }

    @Override
    public void recordUse(K key, double nanosPerByte) {
        Entry<K> entry = entries.get(key);
        if (entry != null) {
            byWorth.remove(entry);
            int uses = Math.max(entry.uses(), entry.uses() + 1);
            put(new Entry<>(key, entry.bytes(), uses, floor + uses * nanosPerByte, sequence++));
        }
    }

    @Override
    public void remove(K key) {
        Entry<K> entry = entries.remove(key);
        if (entry != null) {
            byWorth.remove(entry);
            totalBytes -= entry.bytes();
            formerUses.put(key, entry.uses());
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
        entries.forEach((key, entry) -> action.accept(key, entry.bytes()));
    }

    @Override
    public Optional<K> coldest() {
        if (byWorth.isEmpty()) {
            return Optional.empty();
        }
        floor = byWorth.first().worth();
        return Optional.of(byWorth.first().key());
    }

    private void put(Entry<K> entry) {
        entries.put(entry.key(), entry);
        byWorth.add(entry);
    }
}
