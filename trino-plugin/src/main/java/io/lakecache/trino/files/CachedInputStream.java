package io.lakecache.trino.files;

import io.lakecache.block.CachedStream;
import io.trino.filesystem.TrinoInputStream;
import java.io.IOException;

/** Sequential reads through the block cache. */
final class CachedInputStream extends TrinoInputStream {
    private final CachedStream stream;
    private final LazySource source;

    CachedInputStream(CachedStream stream, LazySource source) {
        this.stream = stream;
        this.source = source;
    }

    @Override
    public long getPosition() {
        return stream.position();
    }

    @Override
    public void seek(long position) throws IOException {
        source.checkOpen();
        stream.seek(position);
    }

    @Override
    public int read() throws IOException {
        source.checkOpen();
        return stream.read();
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        source.checkOpen();
        return stream.read(buffer, offset, length);
    }

    @Override
    public long skip(long count) throws IOException {
        source.checkOpen();
        return stream.skip(count);
    }

    @Override
    public int available() {
        return stream.available();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
