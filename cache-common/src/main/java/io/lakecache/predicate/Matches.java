package io.lakecache.predicate;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/**
 * What a filter does to one range of one file version: every row of the range outside the candidates is proven not to
 * match. Deleted rows are evaluated like any other, so this holds for every snapshot.
 */
public final class Matches {
    /** Too many rows match for skipping to pay. Proves nothing. */
    public static final Matches UNSELECTIVE = of(new RoaringBitmap(), new Origin(-1, 1_000_000, Pruning.NONE));

    private static final int ORIGIN_BYTES = 2 * Long.BYTES + Pruning.BYTES;
    private static final int OBJECT_BYTES = 160;

    /**
     * The read of the file that the candidates come from.
     *
     * @param rowsEvaluated leaves out the rows that the file's own statistics ruled out
     * @param nanos how long it took, which is about what a hit saves
     * @param pruning a reader that prunes like this gives every candidate
     */
    public record Origin(long rowsEvaluated, long nanos, Pruning pruning) {
        Origin widened() {
            return new Origin(rowsEvaluated, nanos, pruning.widened());
        }
    }

    /** The origin, the candidates' count, and the bitmap's portable form, which is half the size of a live one. */
    private final byte[] encoded;

    private final Origin origin;
    private final Fingerprint candidatesId;

    private Matches(byte[] encoded) {
        ByteBuffer buffer = ByteBuffer.wrap(encoded);
        this.encoded = encoded;
        this.origin = new Origin(buffer.getLong(), buffer.getLong(), Pruning.read(buffer));
        this.candidatesId = Fingerprint.of("candidates")
                .add(origin.pruning().widened().id())
                .add(Arrays.copyOfRange(encoded, ORIGIN_BYTES, encoded.length))
                .build();
    }

    public static Matches of(RoaringBitmap candidates, Origin origin) {
        candidates.runOptimize();
        ByteBuffer buffer = ByteBuffer.allocate(ORIGIN_BYTES + Integer.BYTES + candidates.serializedSizeInBytes());
        origin.pruning().write(buffer.putLong(origin.rowsEvaluated()).putLong(origin.nanos()));
        candidates.serialize(buffer.putInt(candidates.getCardinality()));
        return new Matches(buffer.array());
    }

    /** The rows that are candidates in any of the parts. Empty if the parts count their rows differently. */
    public static Optional<Matches> union(List<Matches> parts) {
        if (parts.size() == 1) {
            return Optional.of(parts.get(0));
        }
        if (parts.stream()
                        .map(part -> part.origin.pruning().widened())
                        .distinct()
                        .count()
                > 1) {
            return Optional.empty();
        }
        RoaringBitmap all = new RoaringBitmap();
        parts.forEach(part -> all.or(part.bitmap().toRoaringBitmap()));
        Origin widest = parts.stream()
                .map(Matches::origin)
                .max(Comparator.comparingLong(Origin::rowsEvaluated))
                .orElseThrow();
        return Optional.of(of(all, widest.widened()));
    }

    static Matches decode(byte[] encoded) {
        return new Matches(encoded);
    }

    ByteBuffer encode() {
        return ByteBuffer.wrap(encoded).asReadOnlyBuffer();
    }

    public boolean isUnselective() {
        return origin.rowsEvaluated() < 0;
    }

    public Origin origin() {
        return origin;
    }

    /** The rows that were evaluated and ruled out. */
    public long skippedRows() {
        return Math.max(0, origin.rowsEvaluated() - candidateCount());
    }

    public int candidateCount() {
        return ByteBuffer.wrap(encoded).getInt(ORIGIN_BYTES);
    }

    /** Adds to the counts that say how selective filters are, and how much the files' own statistics rule out. */
    public void count(Counters counters) {
        count(counters, origin.rowsEvaluated(), candidateCount());
    }

    public static void count(Counters counters, long rowsEvaluated, int candidates) {
        counters.increment(Counter.KNOWN_RANGES);
        counters.add(Counter.PRUNED_RANGES, rowsEvaluated == 0 ? 1 : 0);
        counters.add(Counter.KNOWN_ROWS, rowsEvaluated);
        counters.add(Counter.MATCHING_ROWS, candidates);
    }

    /** The offsets of the rows that may match, ascending. */
    public int[] candidates() {
        return bitmap().toArray();
    }

    public PeekableIntIterator iterator() {
        return bitmap().getIntIterator();
    }

    /** Equal for equal sets of rows. */
    public Fingerprint candidatesId() {
        return candidatesId;
    }

    public long sizeBytes() {
        return OBJECT_BYTES + (long) encoded.length;
    }

    private ImmutableRoaringBitmap bitmap() {
        return new ImmutableRoaringBitmap(ByteBuffer.wrap(encoded).position(ORIGIN_BYTES + Integer.BYTES));
    }
}
