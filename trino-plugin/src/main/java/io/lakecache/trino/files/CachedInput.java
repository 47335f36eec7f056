package io.lakecache.trino.files;

import io.lakecache.block.CachedFile;
import io.trino.filesystem.TrinoInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Positioned reads through the block cache. */
record CachedInput(CachedFile file, LazySource source) implements TrinoInput {
    @Override
    public void readFully(long position, byte[] buffer, int offset, int length) throws IOException {
        source.checkOpen();
        file.readFully(position, ByteBuffer.wrap(buffer, offset, length));
    }

    @Override
    public int readTail(byte[] buffer, int offset, int maxLength) throws IOException {
        source.checkOpen();
        return file.readTail(buffer, offset, maxLength);
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
