package io.lakecache.trino.hive;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.StockConnector;
import io.trino.plugin.hive.HiveColumnHandle;
import io.trino.plugin.hive.HiveTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;

/** Identifies columns by name, place and type, since readers match them to a file by name or by place. */
record HiveColumns(HiveTableHandle table) implements StockConnector.TableColumns {
    @Override
    public String location() {
        return table.getSchemaTableName().toString();
    }

    @Override
    public Optional<String> version() {
        return Optional.empty();
    }

    @Override
    public TupleDomain<ColumnHandle> predicate() {
        return table.getEnforcedConstraint().intersect(table.getCompactEffectivePredicate());
    }

    @Override
    public List<ColumnHandle> projection() {
        return List.copyOf(table.getProjectedColumns());
    }

    @Override
    public String baseName(ColumnHandle column) {
        return ((HiveColumnHandle) column).getBaseColumnName();
    }

    @Override
    public Optional<Fingerprint> id(ColumnHandle handle) {
        HiveColumnHandle column = (HiveColumnHandle) handle;
        return column.isHidden()
                ? Optional.empty()
                : Optional.of(Fingerprint.of("trino hive column")
                        .add(column.getBaseColumnName())
                        .add(column.getBaseHiveColumnIndex())
                        .add(column.isPartitionKey())
                        .add(column.getBaseHiveType().toString())
                        .add(column.getHiveColumnProjectionInfo()
                                .map(field -> field.getDereferenceIndices().toString())
                                .orElse(""))
                        .add(column.getType().getTypeId().getId())
                        .build());
    }

    @Override
    public boolean isTopLevel(ColumnHandle column) {
        return ((HiveColumnHandle) column).isBaseColumn();
    }

    @Override
    public boolean isBucketed() {
        return table.getTablePartitioning().isPresent();
    }

    @Override
    public String format() {
        return "hive";
    }

    @Override
    public Type type(ColumnHandle column) {
        return ((HiveColumnHandle) column).getType();
    }
}
