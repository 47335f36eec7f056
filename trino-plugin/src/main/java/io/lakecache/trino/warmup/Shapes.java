package io.lakecache.trino.warmup;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slices;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.time.Instant;
import java.util.List;

/** Our results as Trino's types and pages. */
final class Shapes {
    private Shapes() {}

    static ConnectorTableMetadata table(Shape shape) {
        return new ConnectorTableMetadata(
                new SchemaTableName(TrinoWarmups.SCHEMA, shape.tableName()),
                shape.columns().stream()
                        .map(column -> new ColumnMetadata(column.name(), type(column)))
                        .toList());
    }

    static Type type(Shape.Column column) {
        return switch (column.kind()) {
            case TEXT -> VARCHAR;
            case NUMBER -> BIGINT;
            case SHARE -> DoubleType.DOUBLE;
            case TIME -> TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
        };
    }

    static List<Type> types(Shape shape) {
        return shape.columns().stream().map(Shapes::type).toList();
    }

    static Descriptor descriptor(Shape shape) {
        return Descriptor.descriptor(
                shape.columns().stream().map(Shape.Column::name).toList(), types(shape));
    }

    static Page page(Shape shape, List<Row> rows, ConnectorSession session) {
        List<Type> types = types(shape);
        PageBuilder page = new PageBuilder(types);
        for (Row row : rows) {
            page.declarePosition();
            for (int column = 0; column < types.size(); column++) {
                Object value = row.values().get(column);
                TypeUtils.writeNativeValue(
                        types.get(column),
                        page.getBlockBuilder(column),
                        switch (value) {
                            case String text -> Slices.utf8Slice(text);
                            case Instant time ->
                                DateTimeEncoding.packDateTimeWithZone(time.toEpochMilli(), session.getTimeZoneKey());
                            case null, default -> value;
                        });
            }
        }
        return page.build();
    }
}
