package io.lakecache.testing.bench;

import java.util.Locale;

/** The table formats that are measured. */
enum Format {
    ICEBERG,
    DELTA,
    PARQUET,
    ORC,
    CSV;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Trino's catalog for the format, where {@code side} is {@code lake} or {@code stock}. */
    String catalog(String side) {
        return side + (this == ICEBERG ? "" : this == DELTA ? "_delta" : "_hive");
    }
}
