package io.lakecache.spark.read;

import java.io.Closeable;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A stock reader's output, batch by batch. A reader of rows gives batches of one. */
public final class Rows implements Closeable {
    /** As the offsets' ordinal: the reader gives none, so rows are counted from the start of the range. */
    public static final int COUNTED = -1;

    /** A stock reader. */
    public interface Reader extends Closeable {
        /** A {@code ColumnarBatch} or an {@code InternalRow}, valid until the next call; null at the end. */
        @Nullable
        Object next() throws IOException;
    }

    static final Reader EMPTY = new Reader() {
        @Override
        public @Nullable Object next() {
            return null;
        }

        @Override
        public void close() {}
    };

    private final Reader reader;
    private final int[] ordinals;
    private final int offsetOrdinal;
    private @Nullable ColumnarBatch batch;
    private InternalRow row = InternalRow.empty();
    private int size;
    private long rowsBefore;

    /** {@code ordinals} says where the reader's rows hold each of the scan's columns. */
    public Rows(Reader reader, int[] ordinals, int offsetOrdinal) {
        this.reader = reader;
        this.ordinals = ordinals;
        this.offsetOrdinal = offsetOrdinal;
    }

    public boolean advance() throws IOException {
        rowsBefore += size;
        Object next = reader.next();
        if (next instanceof ColumnarBatch columnar) {
            batch = columnar;
            size = columnar.numRows();
        } else if (next != null) {
            row = (InternalRow) next;
            size = 1;
        }
        return next != null;
    }

    public int size() {
        return size;
    }

    /** In the reader's layout. */
    public InternalRow row(int position) {
        return batch == null ? row : batch.getRow(position);
    }

    public long offset(int position) {
        return offsetOrdinal == COUNTED ? rowsBefore + position : row(position).getLong(offsetOrdinal);
    }

    /** Whether the reader's rows hold their offset, beside the scan's columns. */
    boolean hasOffsets() {
        return offsetOrdinal != COUNTED;
    }

    int[] ordinals() {
        return ordinals;
    }

    /** Null for a reader of rows. */
    @Nullable
    ColumnarBatch batch() {
        return batch;
    }

    /** A column's values at some positions of the current batch. */
    Values values(int column, int[] positions, int first) {
        return new Values(position -> row(positions[first + position]), ordinals[column]);
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
