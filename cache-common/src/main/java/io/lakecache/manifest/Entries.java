package io.lakecache.manifest;

import io.lakecache.block.ParsedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableGroup;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** The entries of one manifest. Iceberg changes the entry that it is handed, so each reader has its own, filled again for each row. */
final class Entries extends CloseableGroup implements CloseableIterable<Object> {
    private final Function<InputFile, InternalData.ReadBuilder> stock;
    private final InputFile file;
    private final Schema projection;
    private final Map<Integer, Class<? extends StructLike>> classes;

    Entries(
            Function<InputFile, InternalData.ReadBuilder> stock,
            InputFile file,
            Schema projection,
            Map<Integer, Class<? extends StructLike>> classes) {
        this.stock = stock;
        this.file = file;
        this.projection = projection;
        this.classes = classes;
    }

    @Override
    public CloseableIterator<Object> iterator() {
        ParsedFile.Opened<SeekableInputStream> opened = ParsedFile.open(file::newStream);
        InternalData.ReadBuilder reader = stock.apply(new OpenFile(file, new AtomicReference<>(opened.stream())))
                .project(projection)
                .reuseContainers();
        ParsedFile parsed = opened.parsed();
        if (parsed == null) {
            classes.forEach((id, type) -> {
                if (id == Codec.ROOT) {
                    reader.setRootType(type);
                } else {
                    reader.setCustomType(id, type);
                }
            });
            return read(reader);
        }
        String form = projection.asStruct().toString();
        Object[] known = parsed.find(form, Object[].class);
        Codec codec = new Codec(projection.asStruct(), classes);
        if (known == null) {
            return CloseableIterator.transform(
                    new Learning(read(reader), opened.stream(), codec, parsed, form), codec::thaw);
        }
        try {
            opened.stream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return CloseableIterator.transform(
                CloseableIterator.withClose(Arrays.asList(known).iterator()), codec::thaw);
    }

    private CloseableIterator<Object> read(InternalData.ReadBuilder reader) {
        CloseableIterable<Object> rows = reader.build();
        addCloseable(rows);
        return rows.iterator();
    }

    /** Stores the rows once the last has been read. */
    private final class Learning implements CloseableIterator<Object> {
        private final CloseableIterator<Object> rows;
        private final SeekableInputStream stream;
        private final Codec codec;
        private final ParsedFile parsed;
        private final String form;
        private @Nullable List<Object> kept = new ArrayList<>();

        Learning(
                CloseableIterator<Object> rows,
                SeekableInputStream stream,
                Codec codec,
                ParsedFile parsed,
                String form) {
            this.rows = rows;
            this.stream = stream;
            this.codec = codec;
            this.parsed = parsed;
            this.form = form;
        }

        @Override
        public boolean hasNext() {
            List<Object> earlier = kept;
            // A reader that has failed or is closed may go on to claim that it is at the end.
            kept = null;
            boolean more = rows.hasNext();
            if (more) {
                kept = earlier;
            } else if (earlier != null && isAtEnd()) {
                parsed.put(form, earlier.toArray(), codec.frozenBytes());
            }
            return more;
        }

        /** Avro takes a transfer that broke off for the end of the file. */
        private boolean isAtEnd() {
            try {
                return stream.getPos() == file.getLength();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public Object next() {
            List<Object> earlier = kept;
            kept = null;
            Object row = codec.freeze(rows.next());
            if (earlier != null && parsed.fits(codec.frozenBytes())) {
                earlier.add(row);
                kept = earlier;
            }
            return row;
        }

        @Override
        public void close() throws IOException {
            kept = null;
            rows.close();
        }
    }

    /** Spares the store a second request. */
    private record OpenFile(InputFile file, AtomicReference<@Nullable SeekableInputStream> first) implements InputFile {
        @Override
        public SeekableInputStream newStream() {
            SeekableInputStream stream = first.getAndSet(null);
            return stream != null ? stream : file.newStream();
        }

        @Override
        public long getLength() {
            return file.getLength();
        }

        @Override
        public String location() {
            return file.location();
        }

        @Override
        public boolean exists() {
            return file.exists();
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }
}
