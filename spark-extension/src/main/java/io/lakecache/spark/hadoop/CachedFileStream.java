package io.lakecache.spark.hadoop;

import io.lakecache.NodeCache;
import io.lakecache.block.CachedFile;
import io.lakecache.block.CachedStream;
import io.lakecache.block.Source;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.node.SparkNode;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.apache.hadoop.fs.ByteBufferPositionedReadable;
import org.apache.hadoop.fs.ByteBufferReadable;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileRange;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.StreamCapabilities;

/** A Hadoop stream over the block cache. */
final class CachedFileStream extends FSInputStream
        implements ByteBufferReadable, ByteBufferPositionedReadable, StreamCapabilities {
    private static final Set<String> CAPABILITIES = Set.of(READBYTEBUFFER, PREADBYTEBUFFER, VECTOREDIO);

    private final CachedFile file;
    private final CachedStream stream;
    private final Closeable source;

    private CachedFileStream(CachedFile file, Closeable source) {
        this.file = file;
        this.stream = new CachedStream(file);
        this.source = source;
    }

    /** Empty if the file has no safe version. */
    static Optional<FSDataInputStream> open(
            NodeCache cache, StorageScope scope, FileStatus status, Source source, Closeable onClose) {
        return FileSystems.version(scope, status)
                .map(version -> cache.blocks()
                        .open(
                                status.getPath().toString(),
                                version,
                                source,
                                cache.counters(),
                                SparkNode.allowance(cache)))
                .map(file -> new FSDataInputStream(new CachedFileStream(file, onClose)));
    }

    CachedFile file() {
        return file;
    }

    @Override
    public void seek(long position) throws IOException {
        stream.seek(position);
    }

    @Override
    public long getPos() {
        return stream.position();
    }

    @Override
    public boolean seekToNewSource(long position) {
        return false;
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
    public int read(ByteBuffer target) throws IOException {
        return stream.read(target);
    }

    @Override
    public int read(long position, byte[] buffer, int offset, int length) throws IOException {
        return read(position, ByteBuffer.wrap(buffer, offset, length));
    }

    @Override
    public int read(long position, ByteBuffer target) throws IOException {
        if (target.hasRemaining() && position >= file.length()) {
            return -1;
        }
        int count = (int) Math.max(0, Math.min(target.remaining(), file.length() - position));
        file.readFully(position, target.slice(target.position(), count));
        target.position(target.position() + count);
        return count;
    }

    @Override
    public void readFully(long position, ByteBuffer target) throws IOException {
        file.readFully(position, target);
        target.position(target.limit());
    }

    @Override
    public void readVectored(List<? extends FileRange> ranges, IntFunction<ByteBuffer> allocate) {
        for (FileRange range : ranges) {
            range.setData(new CompletableFuture<>());
            file.readAsync(
                    range.getOffset(), allocate.apply(range.getLength()).limit(range.getLength()), range.getData());
        }
    }

    @Override
    public long skip(long count) throws IOException {
        return stream.skip(count);
    }

    @Override
    public int available() {
        return stream.available();
    }

    @Override
    public boolean hasCapability(String capability) {
        return CAPABILITIES.contains(capability.toLowerCase(Locale.ROOT));
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
