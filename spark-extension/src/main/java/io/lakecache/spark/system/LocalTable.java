package io.lakecache.spark.system;

import io.lakecache.table.Row;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A table whose rows the driver makes each time that it is read. */
record LocalTable(String name, StructType readSchema, Supplier<List<Row>> content) implements SupportsRead, LocalScan {
    @Override
    public Column[] columns() {
        return Stream.of(readSchema.fields())
                .map(field -> Column.create(field.name(), field.dataType()))
                .toArray(Column[]::new);
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
        return () -> this;
    }

    @Override
    public InternalRow[] rows() {
        return content.get().stream()
                .map(row -> new GenericInternalRow(row.values().stream()
                        .map(CatalystTypeConverters::convertToCatalyst)
                        .toArray()))
                .toArray(InternalRow[]::new);
    }

    @Override
    public String description() {
        return name;
    }
}
