package io.lakecache.trino;

import io.lakecache.trino.delta.DeltaFormat;
import io.lakecache.trino.scan.TableFormat;

/** What this build is for. */
final class Formats {
    static final String TRINO_VERSION = "476";

    private Formats() {}

    static TableFormat deltaLake() {
        return new DeltaFormat();
    }
}
