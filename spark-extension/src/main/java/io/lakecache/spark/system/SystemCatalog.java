package io.lakecache.spark.system;

import io.lakecache.spark.warmup.Shapes;
import io.lakecache.spark.warmup.SparkWarmups;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The read-only catalog {@code lakecache}. */
public final class SystemCatalog implements TableCatalog {
    private static final String NAME = "lakecache";
    private static final String SCHEMA = "system";
    private static final List<LocalTable> TABLES = Stream.of(
                    Stream.of(
                            table(Shape.CACHE_STATISTICS, () -> nodes().statisticRows()),
                            table(Shape.CACHE_USAGE, () -> nodes().usageRows())),
                    Shape.TABLES.stream()
                            .map(shape -> table(
                                    shape,
                                    () -> warmups().service().table(shape, CurrentUserContext.getCurrentUser()))),
                    Shape.REPORTS.stream()
                            .map(shape -> table(shape, () -> warmups().report(shape, SparkSession.active()))))
            .flatMap(tables -> tables)
            .toList();

    public static final String SETTING = "spark.sql.catalog." + NAME;

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Identifier[] listTables(String[] namespace) {
        return TABLES.stream()
                .filter(table -> String.join(".", namespace).equalsIgnoreCase(SCHEMA))
                .map(table -> Identifier.of(new String[] {SCHEMA}, table.name()))
                .toArray(Identifier[]::new);
    }

    @Override
    public Table loadTable(Identifier identifier) throws NoSuchTableException {
        return TABLES.stream()
                .filter(table -> identifier.toString().equalsIgnoreCase(SCHEMA + "." + table.name()))
                .findFirst()
                .orElseThrow(() -> new NoSuchTableException(identifier));
    }

    @Override
    public Table alterTable(Identifier identifier, TableChange... changes) {
        throw readOnly();
    }

    @Override
    public boolean dropTable(Identifier identifier) {
        throw readOnly();
    }

    @Override
    public void renameTable(Identifier from, Identifier to) {
        throw readOnly();
    }

    private static LocalTable table(Shape shape, Supplier<List<Row>> rows) {
        return new LocalTable(shape.tableName(), Shapes.schema(shape), rows);
    }

    private static NodeStatistics nodes() {
        return NodeStatistics.of(SparkSession.active().sparkContext());
    }

    private static SparkWarmups warmups() {
        return SparkWarmups.of(SparkSession.active().sparkContext());
    }

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("The tables of the catalog lakecache are read-only");
    }
}
