package io.lakecache.trino.warmup;

import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.StatementParser;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.trino.scan.ScanServices;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code TABLE(system.cache_select('SELECT ...'))}. */
public final class CacheSelectFunction extends SystemFunction {
    private static final String QUERY = "QUERY";
    private static final String PROPERTIES = "PROPERTIES";

    CacheSelectFunction() {
        super(
                "cache_select",
                ReturnTypeSpecification.GenericTable.GENERIC_TABLE,
                ScalarArgumentSpecification.builder().name(QUERY).type(VARCHAR).build(),
                ScalarArgumentSpecification.builder()
                        .name(PROPERTIES)
                        .type(Procedures.PROPERTIES_TYPE)
                        .defaultValue(null)
                        .build());
    }

    @Override
    public TableFunctionAnalysis analyze(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            Map<String, Argument> arguments,
            ConnectorAccessControl accessControl) {

        SqlMap given = (SqlMap) ((ScalarArgument) requireNonNull(arguments.get(PROPERTIES))).getValue();
        Map<String, String> properties = new HashMap<>();
        for (int entry = 0; given != null && entry < given.getSize(); entry++) {
            int position = given.getRawOffset() + entry;
            properties.put(entry(given.getRawKeyBlock(), position), entry(given.getRawValueBlock(), position));
        }
        return TrinoWarmups.userErrors(() -> {
            Call call = new Call(
                    Procedures.required("query", text(arguments, QUERY)),
                    Procedures.options(properties).values());
            return TableFunctionAnalysis.builder()
                    .returnedType(Shapes.descriptor(call.shape()))
                    .handle(call)
                    .build();
        });
    }

    private static String entry(Block values, int position) {
        return values.isNull(position) ? "" : VARCHAR.getSlice(values, position).toStringUtf8();
    }

    /** Runs on the coordinator. */
    public record Call(
            @JsonProperty("query") String query,
            @JsonProperty("properties") Map<String, String> properties) implements FunctionCall {
        @Override
        public Shape shape() {
            return select().shape();
        }

        @Override
        public List<Row> run(TrinoWarmups catalog, ScanServices services, ConnectorSession session) {
            return catalog.execute(session, this::select);
        }

        private CacheSelect select() {
            return StatementParser.parseSelect(query, Dialect.TRINO).with(new WarmupOptions(properties));
        }
    }
}
