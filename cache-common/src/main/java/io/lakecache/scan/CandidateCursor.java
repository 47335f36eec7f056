package io.lakecache.scan;

import java.util.function.IntToLongFunction;

/** Walks the candidates in step with a reader, and picks them out of its batches. */
public final class CandidateCursor {
    private final int[] candidates;
    private int rank;

    public CandidateCursor(int[] candidates) {
        this.candidates = candidates;
    }

    /** Whether every candidate was seen, so that the rest of the range need not be read. */
    public boolean isDone() {
        return rank == candidates.length;
    }

    /**
     * Returns the positions of the candidates in the reader's next batch.
     *
     * @param offsetAt gives the ascending offset of each of the batch's rows
     */
    public int[] select(int rowCount, IntToLongFunction offsetAt) {
        if (rowCount == 0) {
            return new int[0];
        }
        long first = offsetAt.applyAsLong(0);
        long last = offsetAt.applyAsLong(rowCount - 1);
        int end = rank;
        while (end < candidates.length && candidates[end] <= last) {
            end++;
        }
        boolean contiguous = last - first == rowCount - 1;
        int[] positions = new int[end - rank];
        int position = 0;
        for (int i = 0; i < positions.length; i++) {
            int candidate = candidates[rank + i];
            if (contiguous) {
                position = (int) Math.max(0, candidate - first);
            }
            while (offsetAt.applyAsLong(position) < candidate) {
                position++;
            }
            if (offsetAt.applyAsLong(position) != candidate) {
                throw missing(candidate);
            }
            positions[i] = position;
        }
        rank = end;
        return positions;
    }

    /** Call when the reader has no more rows. */
    public void checkDone() {
        if (!isDone()) {
            throw missing(candidates[rank]);
        }
    }

    private static IllegalStateException missing(int offset) {
        return new IllegalStateException(
                "A data file no longer holds its row " + offset + ": it was replaced while being read");
    }
}
