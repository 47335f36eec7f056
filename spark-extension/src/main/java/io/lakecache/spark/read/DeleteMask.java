package io.lakecache.spark.read;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.SparkNode;
import java.io.IOException;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Drops deleted rows from batches whose offsets ascend. The deletes are loaded when the first row needs them. */
final class DeleteMask {
    private final RangeInput input;
    private final @Nullable Fingerprint deletes;
    private int @Nullable [] deleted;
    private int next;

    DeleteMask(RangeInput input) {
        this(input, input.deletes());
    }

    private DeleteMask(RangeInput input, @Nullable Fingerprint deletes) {
        this.input = input;
        this.deletes = deletes;
    }

    static DeleteMask none(RangeInput input) {
        return new DeleteMask(input, null);
    }

    boolean isEmpty() {
        return deletes == null;
    }

    /** Keeps the live ones of the first {@code count} positions, in place, and returns how many they are. */
    int retainLive(int[] positions, int count, IntToLongFunction offsetAt) throws IOException {
        if (deletes == null || count == 0) {
            return count;
        }
        int[] offsets = load(deletes);
        int live = 0;
        for (int i = 0; i < count; i++) {
            long offset = offsetAt.applyAsLong(positions[i]);
            while (next < offsets.length && offsets[next] < offset) {
                next++;
            }
            if (next == offsets.length || offsets[next] != offset) {
                positions[live++] = positions[i];
            }
        }
        return live;
    }

    private int[] load(Fingerprint id) throws IOException {
        if (deleted == null) {
            deleted = SparkNode.get()
                    .cache()
                    .scans()
                    .deletedOffsets(requireNonNull(input.range()), id, input::forEachDeletedOffset);
        }
        return deleted;
    }
}
