package io.lakecache.store;

import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;

/** The order in which entries leave a cache. Not safe for concurrent use. */
public interface EvictionPolicy<K> {
    long totalBytes();

    /** For a policy whose order depends on the room that it has. */
    default void resize(long capacityBytes) {}

    boolean contains(K key);

    void addIfAbsent(K key, int bytes);

    /** {@code nanosPerByte} is the time that this use saved, over the entry's size. */
    void recordUse(K key, double nanosPerByte);

    void remove(K key);

    Stream<K> keys();

    /** Tells of each key and its bytes. */
    void forEach(ObjIntConsumer<K> action);

    /** The entry to evict now. */
    Optional<K> coldest();
}
