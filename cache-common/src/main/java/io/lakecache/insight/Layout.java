package io.lakecache.insight;

import static java.util.stream.Collectors.joining;

import io.lakecache.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An order of a table's rows: sorted by the columns in turn, or along a Z-curve through them. */
record Layout(List<String> columns, boolean zOrder) {
    /** Trino's Hive connector sorts only within buckets. */
    private static final int HIVE_BUCKETS = 16;

    /** Whether the engine can write it. Delta Lake's one way to order several columns is the curve. */
    boolean suits(ScannedTable table, Dialect dialect) {
        boolean delta = table.format().equals(ScannedTable.DELTA);
        return zOrder
                ? delta || (dialect == Dialect.SPARK && table.format().equals(ScannedTable.ICEBERG))
                : !delta || columns.size() == 1;
    }

    /** The engine's own statements that apply it. Null if it has none. */
    @Nullable
    String statement(ScannedTable table, Dialect dialect) {
        return dialect == Dialect.SPARK ? onSpark(table) : onTrino(table);
    }

    private String onSpark(ScannedTable table) {
        Dialect sql = Dialect.SPARK;
        String list = list(column -> sql.quote(List.of(column)));
        return switch (table.format()) {
            case ScannedTable.ICEBERG ->
                "CALL %s(table => %s, strategy => 'sort', sort_order => %s, options => map('rewrite-all', 'true'))"
                        .formatted(
                                sql.quote(List.of(table.name().get(0), "system", "rewrite_data_files")),
                                sql.literal(sql.quote(table.name())),
                                sql.literal(zOrder ? "zorder(" + list + ")" : list));
            case ScannedTable.DELTA -> "OPTIMIZE %s ZORDER BY (%s)".formatted(sql.quote(table.name()), list);
            default ->
                "CREATE TABLE %s USING %s AS SELECT * FROM %s ORDER BY %s"
                        .formatted(sql.quote(copy(table)), table.format(), sql.quote(table.name()), list);
        };
    }

    private @Nullable String onTrino(ScannedTable table) {
        Dialect sql = Dialect.TRINO;
        return switch (table.format()) {
            case ScannedTable.ICEBERG ->
                "ALTER TABLE %1$s SET PROPERTIES sorted_by = ARRAY[%2$s]; ALTER TABLE %1$s EXECUTE optimize(file_size_threshold => '1TB')"
                        .formatted(
                                sql.quote(table.name()),
                                list(column -> sql.literal(sql.quote(List.of(column.toLowerCase(Locale.ROOT))))));
            case ScannedTable.DELTA -> null;
            default ->
                "CREATE TABLE %1$s WITH (bucketed_by = ARRAY[%2$s], bucket_count = %3$s, sorted_by = ARRAY[%2$s]) AS SELECT * FROM %4$s"
                        .formatted(sql.quote(copy(table)), list(sql::literal), HIVE_BUCKETS, sql.quote(table.name()));
        };
    }

    private String list(UnaryOperator<String> item) {
        return columns.stream().map(item).collect(joining(", "));
    }

    /** A table of plain files cannot be rewritten under its readers. One that is only a path gets a name. */
    private static List<String> copy(ScannedTable table) {
        List<String> name = new ArrayList<>(table.name());
        String last = name.remove(name.size() - 1);
        if (last.contains("/")) {
            return List.of("sorted_copy");
        }
        name.add(last + "_sorted");
        return name;
    }
}
