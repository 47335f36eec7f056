package io.lakecache.predicate;

import java.util.function.LongFunction;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RoaringBitmapWriter;

/** Gathers the candidates of a range as it is read, and gives up as soon as skipping cannot pay. */
public final class MatchRecorder {
    /** Judging on fewer rows would be noise. */
    private static final int SAMPLE_ROWS = 16_384;

    /** So few rows are always worth keeping: they save opening the file. */
    private static final int FEW_ROWS = 1_024;

    /** Runs of matches and gaps of this length on average leave whole pages to skip. */
    private static final int CLUSTERED_RUN_ROWS = 256;

    private static final double MAX_CLUSTERED_SELECTIVITY = 0.5;

    /** Within a long run of matches, one stretch of this many rows in {@link #STRETCHES} is evaluated. */
    private static final int STRETCH_ROWS = 4_096;

    private static final int STRETCHES = 8;

    /** So few gaps say nothing of the rest. */
    private static final int FEW_RUNS = 8;

    private final RoaringBitmapWriter<RoaringBitmap> candidates =
            RoaringBitmapWriter.writer().get();
    private final double maxSelectivity;
    private final long expectedRows;
    private final LongFunction<Matches.Origin> origin;
    private long rowsEvaluated;
    private long matched;
    private long runs;
    private long matchedBeforeBatch;
    private long unbrokenRows;
    private long rowsOfCycle;
    private long lastOffset = -1;
    private boolean unselective;

    /** For a read of the file. {@code expectedRows} is an estimate for the whole range. */
    public MatchRecorder(double maxSelectivity, long expectedRows, Pruning pruning) {
        long start = System.nanoTime();
        this.maxSelectivity = maxSelectivity;
        this.expectedRows = expectedRows;
        this.origin = rows -> new Matches.Origin(rows, System.nanoTime() - start, pruning);
    }

    /** For a read of a wider filter's candidates, any share of which is worth keeping. */
    public MatchRecorder(Matches.Origin wider) {
        this.maxSelectivity = 1;
        this.expectedRows = 0;
        long start = System.nanoTime();
        this.origin = rows -> new Matches.Origin(
                wider.rowsEvaluated(), Math.max(wider.nanos(), System.nanoTime() - start), wider.pruning());
    }

    /** Adds a row that matched, or on which the filter failed. Offsets must ascend. */
    public void addCandidate(long offset) {
        // Cached rows are lined up with their offsets by rank, which only works in ascending order.
        if (offset <= lastOffset || offset > Integer.MAX_VALUE) {
            unselective = true;
            return;
        }
        runs += offset == lastOffset + 1 ? 0 : 1;
        lastOffset = offset;
        matched++;
        candidates.add((int) offset);
    }

    /** Ends a batch of rows, after its candidates were added. Returns whether to go on. */
    public boolean endBatch(int rowCount) {
        rowsEvaluated += rowCount;
        unbrokenRows = matched - matchedBeforeBatch == rowCount ? unbrokenRows + rowCount : 0;
        matchedBeforeBatch = matched;
        rowsOfCycle = rowsOfCycle + rowCount < STRETCHES * STRETCH_ROWS ? rowsOfCycle + rowCount : 0;
        unselective |= rowsEvaluated >= SAMPLE_ROWS && matchesTooMany(Math.max(expectedRows, rowsEvaluated));
        return !unselective;
    }

    /**
     * Whether so many rows have matched so far that the range may yet prove unselective. Copying their values is then
     * left to the next run, which knows.
     */
    public boolean isDense() {
        return matched > SAMPLE_ROWS && matched > maxSelectivity * rowsEvaluated;
    }

    /**
     * Whether to take all rows of the next batch for candidates, unevaluated. The engine evaluates each candidate again,
     * so a filter that is true of everything would otherwise cost twice its time until it is given up.
     */
    public boolean presumesMatches() {
        return isDense() && unbrokenRows >= SAMPLE_ROWS && rowsOfCycle >= STRETCH_ROWS;
    }

    /** Call only after the whole range was read. */
    public Matches finish() {
        return unselective || matchesTooMany(Math.max(expectedRows, rowsEvaluated))
                ? Matches.UNSELECTIVE
                : Matches.of(candidates.get(), origin.apply(rowsEvaluated));
    }

    private boolean matchesTooMany(long rangeRows) {
        if (matched <= FEW_ROWS) {
            return false;
        }
        if (runs * CLUSTERED_RUN_ROWS > matched
                || (runs > FEW_RUNS && runs * CLUSTERED_RUN_ROWS > rowsEvaluated - matched)) {
            return matched > maxSelectivity * rowsEvaluated;
        }
        return matched > Math.max(maxSelectivity, MAX_CLUSTERED_SELECTIVITY) * rangeRows;
    }
}
