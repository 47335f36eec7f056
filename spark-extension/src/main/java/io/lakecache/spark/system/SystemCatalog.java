package io.lakecache.spark.system;

import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.warmup.Shapes;
import io.lakecache.spark.warmup.SparkWarmups;
import io.lakecache.sql.Row;
import io.lakecache.sql.Shape;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The read-only catalog {@code lakecache}. */
public final class SystemCatalog implements TableCatalog {
    private static final String NAME = "lakecache";
    private static final String SCHEMA = "system";
    private static final List<LocalTable> TABLES = Stream.concat(
                    Stream.of(
                            new LocalTable(
                                    "cache_statistics",
                                    new StructType()
                                            .add("node", DataTypes.StringType)
                                            .add("name", DataTypes.StringType)
                                            .add("value", DataTypes.LongType),
                                    () -> ofNodes(node -> node.values().entrySet().stream()
                                            .map(value -> Row.of(node.node(), value.getKey(), value.getValue())))),
                            new LocalTable(
                                    Shape.CACHE_USAGE.tableName(),
                                    Shapes.schema(Shape.CACHE_USAGE),
                                    () ->
                                            ofNodes(node -> node
                                                    .usage()
                                                    .rows(
                                                            node.node(),
                                                            SparkNode.get()
                                                                    .cache()
                                                                    .tableNames())
                                                    .stream()))),
                    Shape.TABLES.stream()
                            .map(shape -> new LocalTable(
                                    shape.tableName(),
                                    Shapes.schema(shape),
                                    () -> SparkWarmups.of(SparkSession.active().sparkContext())
                                            .service()
                                            .table(shape, CurrentUserContext.getCurrentUser()))))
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

    private static List<Row> ofNodes(Function<NodeStatistics.Report, Stream<Row>> rows) {
        return SparkNode.get()
                .state(NodeStatistics.class, NodeStatistics::new)
                .rows(SparkSession.active().sparkContext(), rows);
    }

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("The tables of the catalog lakecache are read-only");
    }
}
