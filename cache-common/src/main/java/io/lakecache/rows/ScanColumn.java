package io.lakecache.rows;

import io.lakecache.key.Fingerprint;
import org.jspecify.annotations.Nullable;

/**
 * A column that a scan reads.
 *
 * @param id everything that decides the values read from a given file; null for a column that is never cached
 */
public record ScanColumn<S, C>(@Nullable Fingerprint id, ColumnFormat<S, C> format) {}
