package io.lakecache.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The first 128 bits of a SHA-256 hash over the parts of a key. */
public record Fingerprint(long high, long low) implements Serializable {
    public static final int BYTES = 16;

    /** Starts a key. Keys of different kinds never collide. */
    public static Builder of(String kind) {
        return new Builder().add(kind);
    }

    public static Fingerprint read(ByteBuffer buffer) {
        return new Fingerprint(buffer.getLong(), buffer.getLong());
    }

    /** The number of the folder that this key belongs to, if it was put in one. */
    public int folder() {
        return (int) (high >>> (Long.SIZE - Folders.BITS));
    }

    public Fingerprint inFolder(int folder) {
        return new Fingerprint((high & (-1L >>> Folders.BITS)) | ((long) folder << (Long.SIZE - Folders.BITS)), low);
    }

    public void write(ByteBuffer buffer) {
        buffer.putLong(high).putLong(low);
    }

    /** Hashes parts with their lengths, so that ("ab", "c") differs from ("a", "bc"). */
    public static final class Builder {
        private final MessageDigest digest;
        private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);

        private Builder() {
            try {
                digest = MessageDigest.getInstance("SHA-256");
            } catch (NoSuchAlgorithmException e) {
                throw new AssertionError("Every JVM has SHA-256", e);
            }
        }

        public Builder add(long value) {
            digest.update(number.putLong(0, value).array());
            return this;
        }

        public Builder add(boolean value) {
            return add(value ? 1 : 0);
        }

        public Builder add(byte[] bytes) {
            add(bytes.length);
            digest.update(bytes);
            return this;
        }

        public Builder add(@Nullable String text) {
            return text == null ? add(-1) : add(text.getBytes(UTF_8));
        }

        public Builder add(Fingerprint part) {
            return add(part.high()).add(part.low());
        }

        /** The map's order does not matter. */
        public Builder add(Map<String, String> settings) {
            add(settings.size());
            new TreeMap<>(settings).forEach((key, value) -> add(key).add(value));
            return this;
        }

        /** Neither the order of the parts matters, nor how often each occurs. */
        public Builder addUnordered(Collection<Fingerprint> parts) {
            SortedSet<Fingerprint> sorted =
                    new TreeSet<>(Comparator.comparingLong(Fingerprint::high).thenComparingLong(Fingerprint::low));
            sorted.addAll(parts);
            add(sorted.size());
            sorted.forEach(this::add);
            return this;
        }

        /** Builds the key of something that is known of a file, in the folder of that file's id. */
        public Fingerprint buildBeside(Fingerprint file) {
            return build().inFolder(file.folder());
        }

        public Fingerprint build() {
            return read(ByteBuffer.wrap(digest.digest()));
        }
    }

    /** Stored files are named by this. */
    public String hex() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
