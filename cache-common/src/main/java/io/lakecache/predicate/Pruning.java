package io.lakecache.predicate;

import io.lakecache.key.Fingerprint;
import java.io.Serializable;
import java.nio.ByteBuffer;

/**
 * What a reader leaves out of a range by itself, from the file's statistics and a filter.
 *
 * @param counted the reader gives no offsets, so rows are counted as they come, and the count depends on the pruning
 */
public record Pruning(Fingerprint id, boolean counted) implements Serializable {
    /** True offsets, to be read without pruning. */
    public static final Pruning NONE = new Pruning(new Fingerprint(0, 0), false);

    static final int BYTES = Fingerprint.BYTES + 1;

    /** For offsets that may lie in what this reader leaves out. */
    Pruning widened() {
        return counted ? this : NONE;
    }

    void write(ByteBuffer buffer) {
        id.write(buffer);
        buffer.put((byte) (counted ? 1 : 0));
    }

    static Pruning read(ByteBuffer buffer) {
        return new Pruning(Fingerprint.read(buffer), buffer.get() == 1);
    }
}
