package io.lakecache.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * A segment as a Puffin file of one blob, which ends in a checksum over the file's name and the segment. Iceberg's own
 * writer is not to be had beside the Hive and Delta Lake connectors.
 */
final class PuffinFile {
    static final String BLOB_TYPE = "lakecache-key-index-v" + Segment.VERSION;

    private static final byte[] MAGIC = "PFA1".getBytes(UTF_8);
    private static final int TRAILER_BYTES = 2 * Integer.BYTES + MAGIC.length;

    private PuffinFile() {}

    static byte[] encode(String name, byte[] segment) {
        byte[] footer = String.format(
                        Locale.ROOT,
                        "{\"blobs\":[{\"type\":\"%s\",\"fields\":[],\"snapshot-id\":-1,\"sequence-number\":-1,\"offset\":%d,\"length\":%d}]}",
                        BLOB_TYPE,
                        MAGIC.length,
                        segment.length + Integer.BYTES)
                .getBytes(UTF_8);
        return ByteBuffer.allocate(2 * MAGIC.length + segment.length + Integer.BYTES + footer.length + TRAILER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .put(segment)
                .putInt(checksum(name, segment))
                .put(MAGIC)
                .put(footer)
                .putInt(footer.length)
                .putInt(0)
                .put(MAGIC)
                .array();
    }

    /** Empty if the file is damaged. */
    static Optional<byte[]> decode(String name, byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        long end = file.length < TRAILER_BYTES
                ? -1
                : (long) file.length
                        - TRAILER_BYTES
                        - bytes.getInt(file.length - TRAILER_BYTES)
                        - MAGIC.length
                        - Integer.BYTES;
        if (end < MAGIC.length || end > file.length - TRAILER_BYTES) {
            return Optional.empty();
        }
        byte[] segment = Arrays.copyOfRange(file, MAGIC.length, (int) end);
        return bytes.getInt((int) end) == checksum(name, segment) ? Optional.of(segment) : Optional.empty();
    }

    private static int checksum(String name, byte[] segment) {
        CRC32C crc = new CRC32C();
        crc.update(name.getBytes(UTF_8));
        crc.update(segment);
        return (int) crc.getValue();
    }
}
