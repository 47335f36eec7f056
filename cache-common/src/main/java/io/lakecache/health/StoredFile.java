package io.lakecache.health;

import java.util.Set;

/**
 * A data file of a table's current version.
 *
 * @param deletes names each delete file or deletion vector that applies to it
 */
public record StoredFile(String location, long bytes, Partition partition, Set<String> deletes) {
    /**
     * A partition, whose name is empty if the table has just one.
     *
     * @param condition the engine's SQL for the partition's rows; empty if the engine picks files by location
     */
    public record Partition(String name, String condition) {}
}
