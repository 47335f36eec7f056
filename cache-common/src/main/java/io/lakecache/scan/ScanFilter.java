package io.lakecache.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.key.Fingerprint;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A scan's filter, and what the scan may do with it.
 *
 * @param id everything that decides on which values the filter is true
 * @param stable whether it means the same after a restart, which a plugin's function need not
 * @param mayLearn whether it has run often enough
 * @param useRows whether the row cache is on
 * @param warming null unless the scan is a warm-up, which wants no rows
 */
public record ScanFilter(
        Fingerprint id,
        boolean stable,
        boolean mayLearn,
        boolean useRows,
        double maxSelectivity,
        @Nullable Warming warming)
        implements Serializable {}
