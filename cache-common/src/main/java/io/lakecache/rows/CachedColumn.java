package io.lakecache.rows;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One column's values for all the candidates of a range, in their order. Every chunk but the last is full. */
public record CachedColumn<C>(List<C> chunks, long sizeBytes) {
    public static final int CHUNK_ROWS = 4_096;

    static <C> CachedColumn<C> of(List<C> chunks, ColumnFormat<?, C> format) {
        return new CachedColumn<>(
                List.copyOf(chunks),
                chunks.stream().mapToLong(format::sizeBytes).sum());
    }

    /** Stands for a column that is not worth its bytes, so that it is not collected again. */
    static <C> CachedColumn<C> refused() {
        return new CachedColumn<>(List.of(), 0);
    }

    public boolean isRefused() {
        return chunks.isEmpty();
    }

    /** Each chunk, after its length. */
    ByteBuffer encode(ColumnFormat<?, C> format) {
        List<byte[]> encoded = chunks.stream().map(format::encode).toList();
        ByteBuffer buffer = ByteBuffer.allocate(
                encoded.stream().mapToInt(chunk -> Integer.BYTES + chunk.length).sum());
        encoded.forEach(chunk -> buffer.putInt(chunk.length).put(chunk));
        return buffer.flip();
    }

    static <C> CachedColumn<C> decode(byte[] stored, ColumnFormat<?, C> format) {
        List<C> chunks = new ArrayList<>();
        for (ByteBuffer buffer = ByteBuffer.wrap(stored); buffer.hasRemaining(); ) {
            int length = buffer.getInt();
            chunks.add(format.decode(buffer.slice(buffer.position(), length)));
            buffer.position(buffer.position() + length);
        }
        return of(chunks, format);
    }
}
