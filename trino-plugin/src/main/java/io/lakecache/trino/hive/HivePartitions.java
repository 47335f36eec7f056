package io.lakecache.trino.hive;

import io.lakecache.health.StoredFile;
import io.lakecache.trino.scan.TablePartitions;
import io.lakecache.warmup.WarmupSession;
import io.trino.metastore.HivePartition;
import io.trino.plugin.hive.HiveSplit;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A Hive table's partitions have names of their own. */
final class HivePartitions implements TablePartitions {
    @Override
    public StoredFile file(ConnectorSplit handle) {
        HiveSplit split = (HiveSplit) handle;
        String name = split.getPartitionName();
        return new StoredFile(
                split.getPath(),
                split.getEstimatedFileSize(),
                TablePartitions.named(name.equals(HivePartition.UNPARTITIONED_ID) ? "" : name),
                Set.of());
    }

    @Override
    public Optional<String> written(Map<String, Object> fragment) {
        return Optional.ofNullable((String) fragment.get("name"))
                .filter(_ -> !"OVERWRITE".equals(fragment.get("updateMode")));
    }

    @Override
    public void checkCompactable(List<String> table) {
        throw WarmupSession.notCompactable(table);
    }
}
