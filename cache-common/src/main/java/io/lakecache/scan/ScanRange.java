package io.lakecache.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Pruning;
import io.lakecache.store.Tiers;
import io.lakecache.store.WriteAllowance;
import java.io.Serializable;

/**
 * The part of a file that one split or task reads.
 *
 * @param context whatever else decides the values read, such as partition values and reader options
 * @param fileRows the rows in the whole file, or an estimate
 * @param pruning that of the reader with which this scan learns. The filter being learnt must imply it.
 */
public record ScanRange(FileVersion file, long start, long length, Fingerprint context, long fileRows, Pruning pruning)
        implements Serializable {
    /** Most rows are smaller, which errs toward taking a clustered filter for an unselective one. */
    private static final int TYPICAL_ROW_BYTES = 50;

    private static final int SMALL_BYTES = 256 << 10;

    /** For a table that does not say how many rows its files hold. */
    public static long estimateRows(long bytes) {
        return bytes / TYPICAL_ROW_BYTES;
    }

    Fingerprint id() {
        return Fingerprint.of("range")
                .add(file.id())
                .add(start)
                .add(length)
                .add(context)
                .buildBeside(file.id());
    }

    /** Names what is known of this range under a filter. */
    public Fingerprint key(Fingerprint filter) {
        return Fingerprint.of("matches").add(id()).add(filter).buildBeside(file.id());
    }

    boolean isSmall() {
        return length < SMALL_BYTES;
    }

    long expectedRows() {
        return (long) (fileRows * Math.min(1, (double) length / Math.max(1, file.length())));
    }

    Tiers tiers(ScanFilter filter) {
        Warming warming = filter.warming();
        boolean lasting = !file.confidential() && filter.stable();
        return new Tiers(lasting, lasting, warming == null ? null : warming.hold(), WriteAllowance.UNLIMITED);
    }
}
