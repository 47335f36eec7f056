package io.lakecache.spark.system;

import io.lakecache.spark.node.SparkNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.apache.spark.unsafe.types.UTF8String;

/** {@code lakecache.system.cache_statistics}: each node's counters and usage. */
final class StatisticsTable implements SupportsRead, LocalScan {
    static final String NAME = "cache_statistics";

    private static final StructType SCHEMA = new StructType()
            .add("node", DataTypes.StringType)
            .add("name", DataTypes.StringType)
            .add("value", DataTypes.LongType);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Column[] columns() {
        return Stream.of(SCHEMA.fields())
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
    public StructType readSchema() {
        return SCHEMA;
    }

    @Override
    public InternalRow[] rows() {
        List<InternalRow> rows = new ArrayList<>();
        SparkNode.get()
                .state(NodeStatistics.class, NodeStatistics::new)
                .current(SparkSession.active().sparkContext())
                .forEach((node, values) -> values.forEach((name, value) -> rows.add(new GenericInternalRow(
                        new Object[] {UTF8String.fromString(node), UTF8String.fromString(name), value}))));
        return rows.toArray(InternalRow[]::new);
    }
}
