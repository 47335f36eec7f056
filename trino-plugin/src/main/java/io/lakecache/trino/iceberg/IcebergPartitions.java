package io.lakecache.trino.iceberg;

import static java.util.Objects.requireNonNull;

import io.lakecache.health.StoredFile;
import io.lakecache.trino.scan.TablePartitions;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.PartitionData;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.type.TypeManager;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Names a partition as its directory would be named. */
final class IcebergPartitions implements TablePartitions {
    private final IcebergTableHandle table;
    private final TypeManager types;
    private final Schema schema;
    private final Map<String, PartitionSpec> specs = new ConcurrentHashMap<>();

    IcebergPartitions(IcebergTableHandle table, TypeManager types) {
        this.table = table;
        this.types = types;
        this.schema = SchemaParser.fromJson(table.getTableSchemaJson());
    }

    @Override
    public StoredFile file(ConnectorSplit split) {
        IcebergFile file = IcebergHandles.file(split);
        PartitionSpec spec = spec(IcebergHandles.specJson(table, split));
        return new StoredFile(
                file.extent().location(),
                file.size(),
                TablePartitions.named(spec.partitionToPath(IcebergHandles.partition(split, valueTypes(spec), types))),
                file.deletes().stream()
                        .map(deletes -> deletes.path() + " " + IcebergHandles.offset(deletes))
                        .collect(Collectors.toSet()));
    }

    @Override
    public Optional<String> written(Map<String, Object> fragment) {
        PartitionSpec spec = spec((String) requireNonNull(fragment.get("partitionSpecJson")));
        return Optional.of(
                fragment.get("partitionDataJson") instanceof String values
                        ? spec.partitionToPath(PartitionData.fromJson(values, valueTypes(spec)))
                        : "");
    }

    private PartitionSpec spec(String json) {
        return specs.computeIfAbsent(json, _ -> PartitionSpecParser.fromJson(schema, json));
    }

    private static Type[] valueTypes(PartitionSpec spec) {
        return spec.partitionType().fields().stream()
                .map(Types.NestedField::type)
                .toArray(Type[]::new);
    }
}
