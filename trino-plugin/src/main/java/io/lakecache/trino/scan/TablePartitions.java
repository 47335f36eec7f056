package io.lakecache.trino.scan;

import io.lakecache.health.StoredFile;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Names the partitions of one version of a data table. */
public interface TablePartitions {
    /** The whole file of a split. */
    StoredFile file(ConnectorSplit split);

    /** The partition that a writer has added to, from the JSON of its fragment. Empty if it replaced the partition. */
    Optional<String> written(Map<String, Object> fragment);

    /** Throws if the table, which has this name, cannot be compacted. */
    default void checkCompactable(List<String> table) {}

    /** Trino compacts files by their locations, so a partition needs no condition. */
    static StoredFile.Partition named(String name) {
        return new StoredFile.Partition(name, "");
    }
}
