package io.lakecache.scan;

import io.lakecache.predicate.Matches;
import java.util.function.IntToLongFunction;
import org.roaringbitmap.PeekableIntIterator;

/** Drops a file's deleted rows from the batches of one read, whose offsets ascend. */
public final class DeletedRows {
    private final PeekableIntIterator deleted;

    DeletedRows(Matches offsets) {
        this.deleted = offsets.iterator();
    }

    /** Keeps the live ones of the first {@code count} positions, in place, and returns how many they are. */
    public int retainLive(int[] positions, int count, IntToLongFunction offsetAt) {
        int live = 0;
        for (int i = 0; i < count; i++) {
            int offset = Math.toIntExact(offsetAt.applyAsLong(positions[i]));
            deleted.advanceIfNeeded(offset);
            if (!deleted.hasNext() || deleted.peekNext() != offset) {
                positions[live++] = positions[i];
            }
        }
        return live;
    }
}
