package io.lakecache.predicate;

import io.lakecache.key.Fingerprint;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a filter does to one range of one file version: every row of the range outside the candidates is proven not to
 * match. Deleted rows are evaluated like any other, so this holds for every snapshot.
 */
public final class Matches {
    /** Too many rows match for skipping to pay. Proves nothing. */
    public static final Matches UNSELECTIVE = of(new RoaringBitmap(), -1);

    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    private static final int OBJECT_BYTES = 80;

    /** Rows evaluated, candidate count, and the bitmap's portable form, which is half the size of a live one. */
    private final byte[] encoded;

    private final Fingerprint candidatesId;

    private Matches(byte[] encoded) {
        this.encoded = encoded;
        this.candidatesId = Fingerprint.of("candidates")
                .add(Arrays.copyOfRange(encoded, Long.BYTES, encoded.length))
                .build();
    }

    public static Matches of(RoaringBitmap candidates, long rowsEvaluated) {
        candidates.runOptimize();
        ByteBuffer buffer = ByteBuffer.allocate(HEADER_BYTES + candidates.serializedSizeInBytes());
        candidates.serialize(buffer.putLong(rowsEvaluated).putInt(candidates.getCardinality()));
        return new Matches(buffer.array());
    }

    public static Matches decode(byte[] encoded) {
        return new Matches(encoded);
    }

    public ByteBuffer encode() {
        return ByteBuffer.wrap(encoded).asReadOnlyBuffer();
    }

    public boolean isUnselective() {
        return rowsEvaluated() < 0;
    }

    /** Leaves out the rows that the file's own statistics ruled out. */
    public long rowsEvaluated() {
        return ByteBuffer.wrap(encoded).getLong();
    }

    public int candidateCount() {
        return ByteBuffer.wrap(encoded).getInt(Long.BYTES);
    }

    /** The offsets of the rows that may match, ascending. */
    public int[] candidates() {
        return new org.roaringbitmap.buffer.ImmutableRoaringBitmap(
                        ByteBuffer.wrap(encoded).position(HEADER_BYTES))
                .toArray();
    }

    /** Equal for equal sets of candidates. */
    public Fingerprint candidatesId() {
        return candidatesId;
    }

    public long sizeBytes() {
        return OBJECT_BYTES + (long) encoded.length;
    }
}
