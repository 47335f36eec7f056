package io.lakecache.spark.files;

import io.lakecache.spark.read.Rows;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * A stock read function, and the layout of its rows.
 *
 * @param ordinals where its rows hold each of the scan's columns; negative for one that it does not read
 */
@SuppressWarnings("ArrayRecordComponent")
record StockReader(
        Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> function, int[] ordinals, int offsetOrdinal)
        implements Serializable {
    boolean reads(int[] columns) {
        return IntStream.of(columns).allMatch(column -> ordinals[column] >= 0);
    }

    Rows open(PartitionedFile file) {
        // A columnar reader passes its batches off as rows.
        scala.collection.Iterator<?> rows = function.apply(file);
        return new Rows(
                new Rows.Reader() {
                    @Override
                    public @Nullable Object next() {
                        return rows.hasNext() ? rows.next() : null;
                    }

                    @Override
                    public void close() throws IOException {
                        if (rows instanceof Closeable closeable) {
                            closeable.close();
                        }
                    }
                },
                ordinals,
                offsetOrdinal);
    }
}
