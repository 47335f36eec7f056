package io.lakecache.spark.system;

import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The read-only catalog {@code lakecache}. */
public final class SystemCatalog implements TableCatalog {
    private static final String NAME = "lakecache";
    private static final Identifier STATISTICS = Identifier.of(new String[] {"system"}, StatisticsTable.NAME);

    public static final String SETTING = "spark.sql.catalog." + NAME;

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {}

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Identifier[] listTables(String[] namespace) {
        return String.join(".", namespace).equalsIgnoreCase("system")
                ? new Identifier[] {STATISTICS}
                : new Identifier[0];
    }

    @Override
    public Table loadTable(Identifier identifier) throws NoSuchTableException {
        if (!identifier.toString().equalsIgnoreCase(STATISTICS.toString())) {
            throw new NoSuchTableException(identifier);
        }
        return new StatisticsTable();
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

    private static UnsupportedOperationException readOnly() {
        return new UnsupportedOperationException("The tables of the catalog lakecache are read-only");
    }
}
