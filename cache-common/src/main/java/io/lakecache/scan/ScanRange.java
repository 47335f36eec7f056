package io.lakecache.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.store.Tiers;
import java.io.Serializable;

/**
 * The part of a file that one split or task reads.
 *
 * @param context whatever else decides the values read, such as partition values and reader options
 * @param fileRows the rows in the whole file, or an estimate
 */
public record ScanRange(FileVersion file, long start, long length, Fingerprint context, long fileRows)
        implements Serializable {
    Fingerprint id() {
        return Fingerprint.of("range")
                .add(file.id())
                .add(start)
                .add(length)
                .add(context)
                .buildBeside(file.id());
    }

    /** Names what is known of this range under a filter. */
    public Fingerprint key(ScanFilter filter) {
        return Fingerprint.of("matches").add(id()).add(filter.id()).buildBeside(file.id());
    }

    long expectedRows() {
        return (long) (fileRows * Math.min(1, (double) length / Math.max(1, file.length())));
    }

    Tiers tiers(ScanFilter filter) {
        Warming warming = filter.warming();
        return new Tiers(!file.confidential() && filter.stable(), warming == null ? null : warming.hold());
    }
}
