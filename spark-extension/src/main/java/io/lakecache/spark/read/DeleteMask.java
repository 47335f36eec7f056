package io.lakecache.spark.read;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.scan.DeletedRows;
import io.lakecache.spark.node.SparkNode;
import java.io.IOException;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Drops deleted rows from batches whose offsets ascend. The deletes are loaded when the first row needs them. */
final class DeleteMask {
    private final RangeInput input;
    private final @Nullable Fingerprint deletes;
    private @Nullable DeletedRows deleted;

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
        if (deleted == null) {
            deleted = SparkNode.get()
                    .cache()
                    .scans()
                    .deletedRows(requireNonNull(input.range()), deletes, input::forEachDeletedOffset);
        }
        return deleted.retainLive(positions, count, offsetAt);
    }
}
