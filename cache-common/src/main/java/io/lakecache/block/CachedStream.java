package io.lakecache.block;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Reads a cached file as a stream. The longer it is read without a seek, the further it fetches ahead on a miss. */
public final class CachedStream extends InputStream {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int MAX_READ_AHEAD_BYTES = 16 << 20;

    /** A reader that asks for this much at once knows what it needs. */
    private static final int SIZED_READ_BYTES = 1 << 20;

    private final CachedFile file;
    private long position;
    private long sequentialStart;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private long bufferStart;

    public CachedStream(CachedFile file) {
        this.file = file;
    }

    public long position() {
        return position;
    }

    public void seek(long target) throws IOException {
        if (target < 0 || target > file.length()) {
            throw new EOFException("Cannot seek to %s in a file of %s bytes".formatted(target, file.length()));
        }
        if (target != position) {
            position = target;
            sequentialStart = target;
        }
    }

    @Override
    public int read() throws IOException {
        if (position == file.length()) {
            return -1;
        }
        fillBuffer();
        return buffer.get((int) (position++ - bufferStart)) & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        return read(ByteBuffer.wrap(target, offset, length));
    }

    /** Reads into the rest of {@code target} and advances it. Returns the count, or -1 at the end of the file. */
    public int read(ByteBuffer target) throws IOException {
        if (!target.hasRemaining()) {
            return 0;
        }
        if (position == file.length()) {
            return -1;
        }
        int count = (int) Math.min(target.remaining(), file.length() - position);
        if (count >= BUFFER_BYTES) {
            file.readFully(
                    position, target.slice(target.position(), count), count >= SIZED_READ_BYTES ? 0 : readAhead());
        } else {
            fillBuffer();
            int offset = (int) (position - bufferStart);
            count = Math.min(count, buffer.limit() - offset);
            target.put(target.position(), buffer, offset, count);
        }
        target.position(target.position() + count);
        position += count;
        return count;
    }

    @Override
    public long skip(long count) throws IOException {
        long skipped = Math.max(0, Math.min(count, file.length() - position));
        seek(position + skipped);
        return skipped;
    }

    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, file.length() - position);
    }

    private void fillBuffer() throws IOException {
        if (position >= bufferStart && position < bufferStart + buffer.limit()) {
            return;
        }
        if (buffer.capacity() == 0) {
            buffer = ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, file.length()));
        }
        // Aligned with the store's frames, each of which is read and checked whole.
        bufferStart = position - position % BUFFER_BYTES;
        int length = (int) Math.min(BUFFER_BYTES, file.length() - bufferStart);
        // Empty until the read succeeds.
        buffer.limit(0);
        file.readFully(bufferStart, ByteBuffer.wrap(buffer.array(), 0, length), readAhead());
        buffer.limit(length);
    }

    private long readAhead() {
        return Math.min(MAX_READ_AHEAD_BYTES, 2 * (position - sequentialStart));
    }
}
