package io.lakecache.spark.iceberg;

import static java.util.Objects.requireNonNull;

import io.lakecache.spark.read.CachedScan;
import io.lakecache.spark.read.Rows;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Opens the readers of an Iceberg scan's tasks. */
record IcebergReaders(CachedScan scan, StockPartition template, PartitionReaderFactory stock, boolean columnar)
        implements PartitionReaderFactory {
    /** The ranges of one task. */
    record Task(List<TaskRange> ranges) implements InputPartition {}

    @Override
    public boolean supportColumnarReads(InputPartition task) {
        return columnar;
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition task) {
        return new TaskReader<>(this, (Task) task, InternalRow.class);
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
        return new TaskReader<>(this, (Task) task, ColumnarBatch.class);
    }

    /** Opens Iceberg's own reader on one range. */
    Rows.Reader openStock(FileScanTask task, Schema projection) {
        InputPartition partition = template.with(List.of(task), projection);
        PartitionReader<?> reader = columnar ? stock.createColumnarReader(partition) : stock.createReader(partition);
        return new Rows.Reader() {
            @Override
            public @Nullable Object next() throws IOException {
                return reader.next() ? reader.get() : null;
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    private static final class TaskReader<T> implements PartitionReader<T> {
        private final IcebergReaders readers;
        private final Iterator<TaskRange> ranges;
        private final Class<T> type;
        private Rows.@Nullable Reader reader;
        private @Nullable Object current;

        TaskReader(IcebergReaders readers, Task task, Class<T> type) {
            this.readers = readers;
            this.ranges = task.ranges().iterator();
            this.type = type;
        }

        @Override
        public boolean next() throws IOException {
            current = reader == null ? null : reader.next();
            while (current == null) {
                close();
                if (!ranges.hasNext()) {
                    return false;
                }
                TaskRange range = ranges.next();
                reader = readers.scan().open(new IcebergInput(readers, range));
                // For input_file_name(), which the stock reader would have set.
                InputFileBlockHolder.set(
                        range.task().file().location(),
                        range.task().start(),
                        range.task().length());
                current = reader.next();
            }
            return true;
        }

        @Override
        public T get() {
            return type.cast(requireNonNull(current));
        }

        @Override
        public void close() throws IOException {
            if (reader != null) {
                reader.close();
                reader = null;
                InputFileBlockHolder.unset();
            }
        }
    }
}
