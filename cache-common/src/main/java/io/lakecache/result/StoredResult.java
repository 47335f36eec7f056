package io.lakecache.result;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A result, or a partial aggregate. A null value says that the result is over the limits, so that nobody waits for it. */
record StoredResult(@Nullable Object value, long bytes, long nanos, Instant stored) {
    static StoredResult decode(byte[] encoded, ResultFormat<?> format) {
        ByteBuffer in = ByteBuffer.wrap(encoded);
        long bytes = in.getLong();
        long nanos = in.getLong();
        Instant stored = Instant.ofEpochMilli(in.getLong());
        return new StoredResult(format.decoder().apply(in), bytes, nanos, stored);
    }

    <V> ByteBuffer encode(ResultFormat<V> format) {
        byte[] encoded = format.encoder().apply(format.type().cast(requireNonNull(value)));
        return ByteBuffer.allocate(3 * Long.BYTES + encoded.length)
                .putLong(bytes)
                .putLong(nanos)
                .putLong(stored.toEpochMilli())
                .put(encoded)
                .flip();
    }
}
