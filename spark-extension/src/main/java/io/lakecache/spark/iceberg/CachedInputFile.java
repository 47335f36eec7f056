package io.lakecache.spark.iceberg;

import io.lakecache.NodeCache;
import io.lakecache.block.CachedFile;
import io.lakecache.block.CachedStream;
import io.lakecache.key.FileVersion;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.node.StorageRights;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.iceberg.io.FileRange;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;

/** A write-once file of an Iceberg table, read through the block cache. */
record CachedInputFile(InputFile stock, StorageRights rights) implements InputFile {
    /** A HEAD request, which object stores answer only to those who may read the object. */
    static void checkAccess(InputFile file) throws IOException {
        if (!file.exists()) {
            throw new FileNotFoundException(file.location());
        }
    }

    @Override
    public long getLength() {
        return SparkNode.cacheForBlocks()
                .flatMap(this::version)
                .map(FileVersion::length)
                .orElseGet(stock::getLength);
    }

    @Override
    public SeekableInputStream newStream() {
        return open().<SeekableInputStream>map(Stream::new).orElseGet(stock::newStream);
    }

    /** Throws if the file is missing or forbidden. */
    Optional<CachedFile> openForWarmup() throws IOException {
        Optional<CachedFile> file = open();
        if (file.isEmpty()) {
            checkAccess(stock);
        }
        return file;
    }

    private Optional<CachedFile> open() {
        return SparkNode.cacheForBlocks()
                .flatMap(cache -> version(cache)
                        .map(version -> cache.blocks()
                                .open(location(), version, this::fetch, cache.counters(), SparkNode.allowance(cache))));
    }

    @Override
    public String location() {
        return stock.location();
    }

    @Override
    public boolean exists() {
        return stock.exists();
    }

    @Override
    public String toString() {
        return stock.toString();
    }

    /** Empty if the file is missing or forbidden. An uncached read then reports that as it would without us. */
    private Optional<FileVersion> version(NodeCache cache) {
        try {
            FileVersion version = cache.blocks().writeOnceVersion(rights.scope(), location(), stock::getLength);
            cache.accessChecks().check(rights.identity(), version, () -> checkAccess(stock));
            return Optional.of(version);
        } catch (IOException | RuntimeException e) {
            return Optional.empty();
        }
    }

    private void fetch(long position, byte[] buffer, int offset, int length) throws IOException {
        try (SeekableInputStream in = stock.newStream()) {
            if (!(in instanceof RangeReadable ranged && readRange(ranged, position, buffer, offset, length))) {
                in.seek(position);
                IOUtil.readFully(in, buffer, offset, length);
            }
        }
    }

    /** Iceberg retries a stream that breaks off, but not a range. So the stream takes over, and its errors are the ones to report. */
    private static boolean readRange(RangeReadable in, long position, byte[] buffer, int offset, int length)
            throws InterruptedIOException {
        try {
            in.readFully(position, buffer, offset, length);
            return true;
        } catch (IOException e) {
            if (Thread.currentThread().isInterrupted()) {
                throw new InterruptedIOException(e.getMessage());
            }
            return false;
        }
    }

    private static final class Stream extends SeekableInputStream implements RangeReadable {
        private final CachedFile file;
        private final CachedStream stream;

        Stream(CachedFile file) {
            this.file = file;
            this.stream = new CachedStream(file);
        }

        @Override
        public long getPos() {
            return stream.position();
        }

        @Override
        public void seek(long position) throws IOException {
            stream.seek(position);
        }

        @Override
        public int read() throws IOException {
            return stream.read();
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            return stream.read(buffer, offset, length);
        }

        @Override
        public long skip(long count) throws IOException {
            return stream.skip(count);
        }

        @Override
        public void readFully(long position, byte[] buffer, int offset, int length) throws IOException {
            file.readFully(position, ByteBuffer.wrap(buffer, offset, length));
        }

        @Override
        public int readTail(byte[] buffer, int offset, int maxLength) throws IOException {
            return file.readTail(buffer, offset, maxLength);
        }

        @Override
        public void readVectored(List<FileRange> ranges, IntFunction<ByteBuffer> allocate) {
            for (FileRange range : ranges) {
                file.readAsync(
                        range.offset(), allocate.apply(range.length()).limit(range.length()), range.byteBuffer());
            }
        }
    }
}
