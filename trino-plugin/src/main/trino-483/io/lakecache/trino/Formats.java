package io.lakecache.trino;

import io.lakecache.trino.scan.TableFormat;

/** What this build is for. */
final class Formats {
    static final String TRINO_VERSION = "483";

    private Formats() {}

    @SuppressWarnings("DoNotCallSuggester")
    static TableFormat deltaLake() {
        throw new IllegalStateException("lakecache_delta_lake needs Trino 476, and lakecache-trino-476.jar");
    }
}
