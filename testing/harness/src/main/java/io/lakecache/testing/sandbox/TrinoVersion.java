package io.lakecache.testing.sandbox;

import java.util.stream.Stream;

/** The versions of Trino that the sandbox runs. */
public enum TrinoVersion {
    /** Assembled from Maven artifacts. */
    V483,
    /** The official distribution, and the only one with the Delta Lake connector. */
    V476;

    public static TrinoVersion of(String number) {
        return Stream.of(values())
                .filter(version -> version.number().equals(number))
                .findFirst()
                .orElseThrow(() -> new SandboxException(
                        "Cannot run Trino %s: Lakecache is built for Trino 483 and 476".formatted(number)));
    }

    public String number() {
        return name().substring(1);
    }
}
