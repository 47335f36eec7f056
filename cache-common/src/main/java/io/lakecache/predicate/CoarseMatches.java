package io.lakecache.predicate;

import java.util.BitSet;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** One bit for each block of rows, set if the block holds a candidate. It errs only toward "may match". */
record CoarseMatches(BitSet blocks, int first, int last, Matches.Origin origin) {
    private static final int BLOCK_ROWS = 1_024;
    private static final int OBJECT_BYTES = 160;

    /** Empty unless the result rules out at least half of the rows. */
    static Optional<CoarseMatches> of(Matches exact) {
        int[] offsets = exact.candidates();
        if (offsets.length == 0) {
            return Optional.empty();
        }
        BitSet blocks = new BitSet();
        for (int offset : offsets) {
            blocks.set((offset - offsets[0]) / BLOCK_ROWS);
        }
        return 2L * blocks.cardinality() * BLOCK_ROWS <= exact.origin().rowsEvaluated()
                ? Optional.of(new CoarseMatches(
                        blocks,
                        offsets[0],
                        offsets[offsets.length - 1],
                        exact.origin().widened()))
                : Optional.empty();
    }

    /** Every row of the marked blocks, up to the last candidate: the range may end there. */
    Matches expand() {
        RoaringBitmap rows = new RoaringBitmap();
        blocks.stream()
                .mapToLong(block -> first + (long) block * BLOCK_ROWS)
                .forEach(start -> rows.add(start, Math.min(start + BLOCK_ROWS, last + 1L)));
        return Matches.of(rows, origin);
    }

    long sizeBytes() {
        return OBJECT_BYTES + (long) blocks.size() / Byte.SIZE;
    }
}
