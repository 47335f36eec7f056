package io.lakecache.store;

/** What one query may still add to a node's disk. */
public interface WriteAllowance {
    WriteAllowance UNLIMITED = bytes -> true;

    /** Returns false if these bytes are not to be written. */
    boolean take(long bytes);

    /** Returns false if what was learnt of a small range is to stay in memory. */
    default boolean takeSmallRange() {
        return true;
    }
}
