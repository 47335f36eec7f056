package io.lakecache.trino.delta;

import static java.util.stream.Collectors.joining;

import io.lakecache.health.StoredFile;
import io.lakecache.sql.StatementException;
import io.lakecache.trino.scan.TablePartitions;
import io.trino.plugin.deltalake.DeltaLakeColumnHandle;
import io.trino.plugin.deltalake.DeltaLakeSplit;
import io.trino.plugin.deltalake.transactionlog.DeltaLakeSchemaSupport.ColumnMappingMode;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Names a partition by the values in the log, which has them under the columns' physical names. */
record DeltaPartitions(List<DeltaLakeColumnHandle> columns, ColumnMappingMode mapping) implements TablePartitions {
    @Override
    public StoredFile file(ConnectorSplit handle) {
        DeltaLakeSplit split = (DeltaLakeSplit) handle;
        Map<String, Optional<String>> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.putAll(split.getPartitionKeys());
        return new StoredFile(
                split.getPath(),
                split.getFileSize(),
                TablePartitions.named(name(columns.stream()
                        .map(column -> values.getOrDefault(column.basePhysicalColumnName(), Optional.empty())
                                .orElse(null))
                        .toList())),
                split.getDeletionVector().isPresent() ? Set.of(split.getPath()) : Set.of());
    }

    @Override
    public Optional<String> written(Map<String, Object> fragment) {
        return Optional.of(fragment.get("partitionValues") instanceof List<?> values ? name(values) : "");
    }

    @Override
    public void checkCompactable(List<String> table) {
        if (mapping == ColumnMappingMode.ID) {
            throw new StatementException(
                    String.join(".", table)
                            + " maps its columns by id, and Trino cannot optimize chosen files of such a table. Compact it on Spark");
        }
    }

    private String name(List<?> values) {
        return IntStream.range(0, columns.size())
                .mapToObj(column -> columns.get(column).baseColumnName() + "=" + values.get(column))
                .collect(joining("/"));
    }
}
