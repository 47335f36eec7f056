package io.lakecache.spark.read;

import io.lakecache.index.IndexedRange;
import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanRange;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One range of a table's file, with its deletes held apart so that what we cache is true of every snapshot. */
public interface RangeInput {
    /** Null if the file has no safe version. */
    @Nullable
    ScanRange range();

    String location();

    /** Null unless Trino reads the same values of these columns from the file. */
    default IndexedRange.@Nullable Portable portable(List<Integer> columns) {
        return null;
    }

    /** Reads the source with this application's credentials, as little of it as proves the right to. */
    void checkAccess() throws IOException;

    /** Every column and every row, deleted ones too, pruned by nothing but the filter being learnt. */
    Rows readAll();

    /** At least these columns, and at least the rows at these offsets. It may prune as {@link #readAll} does, or not at all. */
    Rows read(int[] columns, int[] offsets, boolean mayPrune);

    /** As {@link #readAll}, for a read that learns nothing, and may be pruned by all that the stock scan is. */
    default Rows readPruned() {
        return readAll();
    }

    /** What the scan returns without us, if that is cheaper than {@link #readAll} with the deletes masked. */
    default Rows.@Nullable Reader readStock() {
        return null;
    }

    /** Identifies the deletes that apply; null if there are none. */
    @Nullable
    Fingerprint deletes();

    void forEachDeletedOffset(LongConsumer action) throws IOException;
}
