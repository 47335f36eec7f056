package io.lakecache.trino.files;

import io.lakecache.block.Source;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A remote file that is opened only if a page is missing. */
final class LazySource implements Source, Closeable {
    private final TrinoInputFile file;
    private @Nullable TrinoInput input;
    private volatile boolean closed;

    LazySource(TrinoInputFile file) {
        this.file = file;
    }

    void checkOpen() throws IOException {
        if (closed) {
            throw new IOException("Stream closed: " + file.location());
        }
    }

    @Override
    public synchronized void readFully(long position, byte[] buffer, int offset, int length) throws IOException {
        checkOpen();
        if (input == null) {
            input = file.newInput();
        }
        input.readFully(position, buffer, offset, length);
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        if (input != null) {
            input.close();
        }
    }
}
