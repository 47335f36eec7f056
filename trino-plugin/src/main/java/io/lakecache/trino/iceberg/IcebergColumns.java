package io.lakecache.trino.iceberg;

import com.google.common.base.Suppliers;
import io.lakecache.index.IndexedRange;
import io.lakecache.insight.ScannedTable;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.StockConnector;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.IcebergTablePartitioning;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types.NestedField;

/** Identifies columns by field id, type and default. A rename keeps what is cached; a drop and re-add does not. */
final class IcebergColumns implements StockConnector.TableColumns {
    private final IcebergTableHandle table;
    private final Supplier<Schema> schema;
    private final Map<ColumnHandle, Optional<Fingerprint>> ids = new ConcurrentHashMap<>();

    IcebergColumns(IcebergTableHandle table) {
        this.table = table;
        this.schema = Suppliers.memoize(() -> SchemaParser.fromJson(table.getTableSchemaJson()));
    }

    @Override
    public String location() {
        return table.getTableLocation();
    }

    @Override
    public Optional<String> version() {
        return Optional.of(table.getSnapshotId().toString());
    }

    @Override
    public TupleDomain<ColumnHandle> predicate() {
        return table.getEnforcedPredicate()
                .intersect(table.getUnenforcedPredicate())
                .transformKeys(ColumnHandle.class::cast);
    }

    @Override
    public List<ColumnHandle> projection() {
        return List.copyOf(table.getProjectedColumns());
    }

    @Override
    public String baseName(ColumnHandle column) {
        return ((IcebergColumnHandle) column).getBaseColumnIdentity().getName();
    }

    @Override
    public Optional<Fingerprint> id(ColumnHandle column) {
        return ids.computeIfAbsent(column, _ -> identify((IcebergColumnHandle) column));
    }

    @Override
    public boolean isTopLevel(ColumnHandle column) {
        return ((IcebergColumnHandle) column).isBaseColumn();
    }

    @Override
    public boolean isBucketed() {
        return table.getTablePartitioning()
                .filter(IcebergTablePartitioning::active)
                .isPresent();
    }

    @Override
    public String format() {
        return ScannedTable.ICEBERG;
    }

    @Override
    public Type type(ColumnHandle column) {
        return ((IcebergColumnHandle) column).getType();
    }

    @Override
    public Optional<String> portableId(ColumnHandle column) {
        return Optional.ofNullable(schema.get().findField(((IcebergColumnHandle) column).getId()))
                .filter(_ -> table.getNameMappingJson().isEmpty())
                .flatMap(field -> IndexedRange.Portable.column(
                        field.fieldId(), field.type().toString(), field.initialDefault() != null));
    }

    @Override
    public Set<String> identifierFields() {
        return schema.get().identifierFieldNames();
    }

    private Optional<Fingerprint> identify(IcebergColumnHandle column) {
        // Metadata columns are not in the table's schema.
        NestedField field =
                schema.get().findField(column.getBaseColumnIdentity().getId());
        if (field == null) {
            return Optional.empty();
        }
        NestedField unnamed =
                NestedField.from(field).withName("column").withDoc(null).build();
        return Optional.of(Fingerprint.of("trino iceberg column")
                .add(SchemaParser.toJson(new Schema(unnamed)))
                .add(column.getPath().toString())
                .add(column.getType().getTypeId().getId())
                .build());
    }
}
