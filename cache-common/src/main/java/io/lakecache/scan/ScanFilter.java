package io.lakecache.scan;

import io.lakecache.key.Fingerprint;
import java.io.Serializable;

/**
 * A scan's filter, and what the scan may do with it.
 *
 * @param id everything that decides on which values the filter is true
 * @param stable whether it means the same after a restart, which a plugin's function need not
 * @param mayLearn whether it has run often enough
 * @param useRows whether the row cache is on
 */
public record ScanFilter(Fingerprint id, boolean stable, boolean mayLearn, boolean useRows, double maxSelectivity)
        implements Serializable {}
