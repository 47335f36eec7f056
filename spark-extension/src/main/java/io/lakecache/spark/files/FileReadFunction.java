package io.lakecache.spark.files;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.read.CachedScan;
import io.lakecache.spark.read.RangeInput;
import io.lakecache.spark.read.Rows;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;
import java.util.function.LongConsumer;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.runtime.AbstractFunction1;

/** What a file scan's tasks call for each range, in place of the stock read function. */
final class FileReadFunction extends AbstractFunction1<PartitionedFile, scala.collection.Iterator<InternalRow>>
        implements Serializable {
    private static final long serialVersionUID = 1;

    private final CachedScan scan;
    private final FileReaders.Built readers;
    private final Broadcast<SerializableConfiguration> conf;
    private final FileTable.@Nullable Deletes deletes;

    FileReadFunction(
            CachedScan scan,
            FileReaders.Built readers,
            Broadcast<SerializableConfiguration> conf,
            FileTable.@Nullable Deletes deletes) {
        this.scan = scan;
        this.readers = readers;
        this.conf = conf;
        this.deletes = deletes;
    }

    // As in the stock function, batches are passed off as rows.
    @Override
    @SuppressWarnings("unchecked")
    public scala.collection.Iterator<InternalRow> apply(PartitionedFile file) {
        scala.collection.Iterator<?> output = new Output(scan.open(new Input(file)));
        return (scala.collection.Iterator<InternalRow>) output;
    }

    private final class Input implements RangeInput {
        private final PartitionedFile file;
        private final PartitionedFile whole;

        Input(PartitionedFile file) {
            this.file = file;
            this.whole = deletes == null ? file : deletes.withoutDeletes(file);
        }

        @Override
        public @Nullable ScanRange range() {
            return PartitionedFiles.range(file);
        }

        @Override
        public String location() {
            return file.toPath().toString();
        }

        @Override
        public void checkAccess() throws IOException {
            file.toPath()
                    .getFileSystem(conf.value().value())
                    .open(file.toPath())
                    .close();
        }

        @Override
        public Rows readAll() {
            return readers.learning().open(whole);
        }

        @Override
        public Rows readPruned() {
            return readers.stock().open(whole);
        }

        @Override
        public Rows read(int[] columns, int[] offsets, boolean mayPrune) {
            Rows madeUp = deletes == null ? null : deletes.makeUp(columns, offsets);
            return madeUp != null ? madeUp : readers.forHit(columns, mayPrune).open(whole);
        }

        @Override
        public @Nullable Fingerprint deletes() {
            return deletes == null ? null : deletes.id(file);
        }

        @Override
        public void forEachDeletedOffset(LongConsumer action) {
            requireNonNull(deletes).forEachDeletedOffset(file, conf.value().value(), action);
        }
    }

    /** Spark closes it when it moves to the next range, or the task ends. */
    private static final class Output extends AbstractIterator<Object> implements Closeable {
        private final Rows.Reader reader;
        private @Nullable Object next;
        private boolean ended;

        Output(Rows.Reader reader) {
            this.reader = reader;
        }

        @Override
        public boolean hasNext() {
            try {
                if (next == null && !ended) {
                    next = reader.next();
                    if (next == null) {
                        close();
                    }
                }
                return next != null;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public Object next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Object current = requireNonNull(next);
            next = null;
            return current;
        }

        @Override
        public void close() throws IOException {
            ended = true;
            reader.close();
        }
    }
}
