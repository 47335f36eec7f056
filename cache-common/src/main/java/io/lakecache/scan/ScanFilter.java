package io.lakecache.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.filter.FilterIds;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A scan's filter, and what the scan may do with it.
 *
 * @param stable whether it means the same after a restart, which a plugin's function need not
 * @param useRows whether the row cache is on
 * @param warming null unless the scan is a warm-up, which wants no rows
 */
public record ScanFilter(
        FilterIds ids,
        boolean stable,
        boolean useRows,
        double maxSelectivity,
        @Nullable Warming warming) implements Serializable {}
