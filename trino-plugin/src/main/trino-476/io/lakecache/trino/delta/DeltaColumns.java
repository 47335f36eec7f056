package io.lakecache.trino.delta;

import io.lakecache.insight.ScannedTable;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.StockConnector;
import io.trino.plugin.deltalake.DeltaLakeColumnHandle;
import io.trino.plugin.deltalake.DeltaLakeColumnType;
import io.trino.plugin.deltalake.DeltaLakeTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Identifies columns by their physical names, ids and types, so with column mapping a rename keeps what is cached. */
record DeltaColumns(DeltaLakeTableHandle table) implements StockConnector.TableColumns {
    @Override
    public String location() {
        return table.location();
    }

    @Override
    public Optional<String> version() {
        return Optional.of(table.getMetadataEntry().getId() + " " + table.getReadVersion());
    }

    @Override
    public TupleDomain<ColumnHandle> predicate() {
        return table.getEnforcedPartitionConstraint()
                .intersect(table.getNonPartitionConstraint())
                .transformKeys(ColumnHandle.class::cast);
    }

    @Override
    public List<ColumnHandle> projection() {
        return List.copyOf(table.getProjectedColumns().orElse(Set.of()));
    }

    @Override
    public String baseName(ColumnHandle column) {
        return ((DeltaLakeColumnHandle) column).baseColumnName();
    }

    @Override
    public Optional<Fingerprint> id(ColumnHandle handle) {
        DeltaLakeColumnHandle column = (DeltaLakeColumnHandle) handle;
        return column.columnType() == DeltaLakeColumnType.SYNTHESIZED
                ? Optional.empty()
                : Optional.of(Fingerprint.of("trino delta column")
                        .add(column.basePhysicalColumnName())
                        .add(column.baseFieldId().orElse(-1))
                        .add(column.columnType().name())
                        .add(column.basePhysicalType().getTypeId().getId())
                        .add(column.projectionInfo()
                                .map(field -> field.getDereferenceIndices().toString())
                                .orElse(""))
                        .add(column.type().getTypeId().getId())
                        .build());
    }

    @Override
    public boolean isTopLevel(ColumnHandle column) {
        return ((DeltaLakeColumnHandle) column).isBaseColumn();
    }

    @Override
    public boolean isBucketed() {
        return false;
    }

    @Override
    public String format() {
        return ScannedTable.DELTA;
    }

    @Override
    public Type type(ColumnHandle column) {
        return ((DeltaLakeColumnHandle) column).type();
    }
}
