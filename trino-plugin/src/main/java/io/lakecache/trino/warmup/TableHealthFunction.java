package io.lakecache.trino.warmup;

import static io.trino.spi.type.VarcharType.VARCHAR;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement;
import io.lakecache.sql.TableReference;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.trino.scan.ScanServices;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import java.util.List;
import java.util.Map;

/** {@code TABLE(system.table_health('schema.table'))}. */
public final class TableHealthFunction extends SystemFunction {
    private static final String TABLE = "TABLE_NAME";

    TableHealthFunction() {
        super(
                "table_health",
                new ReturnTypeSpecification.DescribedTable(Shapes.descriptor(Shape.TABLE_HEALTH)),
                ScalarArgumentSpecification.builder().name(TABLE).type(VARCHAR).build());
    }

    @Override
    public TableFunctionAnalysis analyze(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            Map<String, Argument> arguments,
            ConnectorAccessControl accessControl) {
        return TrinoWarmups.userErrors(() -> TableFunctionAnalysis.builder()
                .handle(new Call(Procedures.required("table_name", text(arguments, TABLE))))
                .build());
    }

    /** Runs on the coordinator. */
    public record Call(@JsonProperty("table") String table) implements FunctionCall {
        @Override
        public Shape shape() {
            return Shape.TABLE_HEALTH;
        }

        @Override
        public List<Row> run(TrinoWarmups catalog, ScanServices services, ConnectorSession session) {
            return catalog.execute(session, () -> new Statement.ShowHealth(TableReference.parse(table, Dialect.TRINO)));
        }
    }
}
