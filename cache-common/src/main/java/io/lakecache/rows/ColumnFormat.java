package io.lakecache.rows;

import java.nio.ByteBuffer;

/**
 * How an engine holds the values of a column.
 *
 * @param <S> values as the engine's reader delivers them
 * @param <C> a chunk of cached values: immutable, and shared by concurrent queries
 */
public interface ColumnFormat<S, C> {
    Builder<S, C> newBuilder(int expectedRows);

    /** A chunk's values, to be copied into another. */
    S values(C chunk);

    long sizeBytes(C chunk);

    byte[] encode(C chunk);

    C decode(ByteBuffer encoded);

    /** Copies values into one chunk. */
    interface Builder<S, C> {
        void append(S values, int from, int count);

        long sizeBytes();

        C build();
    }
}
