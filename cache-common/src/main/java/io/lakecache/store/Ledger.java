package io.lakecache.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;

/**
 * The bytes allocated in a directory, by all the processes that share it. Whoever changes the directory holds the
 * ledger's lock. Bytes are charged before a write and released after a delete, so a crash can only overstate them.
 */
final class Ledger {
    private final FileChannel channel;

    private Ledger(FileChannel channel) {
        this.channel = channel;
    }

    interface Update {
        void apply(Ledger ledger) throws IOException;
    }

    static void update(Path file, Update update) throws IOException {
        // File locks belong to the process. An interned string is one monitor for all its class loaders.
        String monitor = file.toString().intern();
        synchronized (monitor) {
            try (FileChannel channel = FileChannel.open(
                    file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                // Closing the channel releases the lock.
                channel.lock();
                update.apply(new Ledger(channel));
            }
        }
    }

    /** Empty if the ledger is new or damaged. */
    OptionalLong read() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(2 * Long.BYTES);
        boolean intact =
                channel.read(buffer, 0) == buffer.capacity() && buffer.getLong(0) == ~buffer.getLong(Long.BYTES);
        return intact && buffer.getLong(0) >= 0 ? OptionalLong.of(buffer.getLong(0)) : OptionalLong.empty();
    }

    void write(long bytes) throws IOException {
        channel.write(
                ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(bytes)
                        .putLong(~bytes)
                        .flip(),
                0);
    }
}
