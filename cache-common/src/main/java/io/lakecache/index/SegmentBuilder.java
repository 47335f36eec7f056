package io.lakecache.index;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;

/** Takes the key of every row of a range, in order, deleted rows included. Nothing is kept unless {@link #finish} is reached. */
public final class SegmentBuilder {
    /** A sixteenth of the heap while it is built. A longer range is scanned. */
    private static final int MAX_ROWS =
            (int) Math.min(1 << 27, Runtime.getRuntime().maxMemory() / 16 / Long.BYTES);

    /** Receives the finished segment. */
    interface Publisher {
        void publish(RowSpan rows, byte[] segment) throws IOException;
    }

    private final Publisher publisher;
    private final BitSet nulls = new BitSet();
    private long[] hashes = new long[1_024];
    private long firstRow;
    private int rowCount;
    private boolean usable = true;

    SegmentBuilder(Publisher publisher) {
        this.publisher = publisher;
    }

    /** {@code hash} is ignored if a column of the key is null. */
    public void add(long offset, long hash, boolean hasNull) {
        firstRow = rowCount == 0 ? offset : firstRow;
        usable &= offset == firstRow + rowCount && rowCount < MAX_ROWS && offset < Integer.MAX_VALUE;
        if (usable) {
            if (rowCount == hashes.length) {
                hashes = Arrays.copyOf(hashes, Math.min(MAX_ROWS, 2 * rowCount));
            }
            if (hasNull) {
                nulls.set(rowCount);
            }
            hashes[rowCount++] = hash;
        }
    }

    /** The reader has reached the end of the range without an error. */
    public void finish() throws IOException {
        if (usable) {
            usable = false;
            publisher.publish(
                    new RowSpan((int) firstRow, rowCount), Segment.encode(hashes, nulls, (int) firstRow, rowCount));
        }
    }
}
