package io.lakecache.config;

import java.io.Serializable;
import java.util.List;

/**
 * A table's index, as its scans are told of it.
 *
 * @param location the directory of a {@link Persistence#CLOUD_NATIVE} index's segments, and empty for any other
 */
public record KeyIndex(List<String> columns, Persistence persistence, String location) implements Serializable {
    /** Where an index's segments are kept. */
    public enum Persistence {
        MEMORY,
        LOCAL,
        CLOUD_NATIVE
    }
}
