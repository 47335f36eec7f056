package io.lakecache.store;

import io.lakecache.key.Fingerprint;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The format of a stored entry: its payload cut into frames, so that a part can be read and checked alone.
 *
 * <p>A frame is up to 64 KB of payload, the entry's key, and a CRC32C. The CRC also covers the format's version, the
 * frame's place and the entry's length, so a frame that is moved, or an entry that is cut between frames, fails too.
 */
final class Frames {
    static final int VERSION = 1;
    static final int PAYLOAD_BYTES = 64 << 10;

    private static final int TRAILER_BYTES = Fingerprint.BYTES + Integer.BYTES;
    static final int FRAME_BYTES = PAYLOAD_BYTES + TRAILER_BYTES;

    private Frames() {}

    static int storedLength(int payloadLength) {
        return payloadLength + (payloadLength + PAYLOAD_BYTES - 1) / PAYLOAD_BYTES * TRAILER_BYTES;
    }

    static int payloadLength(int storedLength) {
        return storedLength - (storedLength + FRAME_BYTES - 1) / FRAME_BYTES * TRAILER_BYTES;
    }

    /** {@code stored} must be clear, and have room. */
    static ByteBuffer encode(Fingerprint key, ByteBuffer payload, ByteBuffer stored) {
        int length = payload.remaining();

        for (int start = 0; start < length; start += PAYLOAD_BYTES) {
            int frameStart = stored.position();
            stored.put(payload.slice(payload.position() + start, Math.min(PAYLOAD_BYTES, length - start)));
            key.write(stored);
            stored.putInt(checksum(stored.slice(frameStart, stored.position() - frameStart), start, length));
        }
        return stored.flip();
    }

    /** Null if it is damaged. */
    static byte @Nullable [] decode(Fingerprint key, byte[] stored) {
        int length = payloadLength(stored.length);
        if (length <= 0 || storedLength(length) != stored.length) {
            return null;
        }
        byte[] payload = new byte[length];
        for (int start = 0; start < length; start += PAYLOAD_BYTES) {
            if (!isIntact(key, ByteBuffer.wrap(stored), storedLength(start), start, length)) {
                return null;
            }
            System.arraycopy(stored, storedLength(start), payload, start, Math.min(PAYLOAD_BYTES, length - start));
        }
        return payload;
    }

    /** Checks the frame at {@code offset} in {@code bytes}, which should hold the payload from {@code start} on. */
    static boolean isIntact(Fingerprint key, ByteBuffer bytes, int offset, int start, int entryLength) {
        int payloadLength = Math.min(PAYLOAD_BYTES, entryLength - start);
        ByteBuffer trailer = bytes.slice(offset + payloadLength, TRAILER_BYTES);
        return Fingerprint.read(trailer).equals(key)
                && trailer.getInt()
                        == checksum(bytes.slice(offset, payloadLength + Fingerprint.BYTES), start, entryLength);
    }

    private static int checksum(ByteBuffer bytes, int start, int entryLength) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        crc.update(ByteBuffer.allocate(3 * Integer.BYTES)
                .putInt(VERSION)
                .putInt(start)
                .putInt(entryLength)
                .flip());
        return (int) crc.getValue();
    }
}
