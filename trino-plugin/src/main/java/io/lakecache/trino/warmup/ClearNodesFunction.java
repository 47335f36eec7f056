package io.lakecache.trino.warmup;

import static io.trino.spi.type.VarcharType.VARCHAR;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.config.Budgets;
import io.lakecache.config.Clearing;
import io.lakecache.sql.Dialect;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.trino.scan.ScanServices;
import io.trino.spi.Node;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ReturnTypeSpecification;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** How clearing, and a change of budgets, reach every node. It takes a ticket that only their procedures hand out. */
public final class ClearNodesFunction extends SystemFunction {
    private static final String NAME = "clear_nodes";
    private static final String TICKET = "TICKET";

    private final String catalog;
    private final Budgets budgets;
    private final Map<String, Clearing> tickets = new ConcurrentHashMap<>();

    ClearNodesFunction(String catalog, Budgets budgets) {
        super(
                NAME,
                new ReturnTypeSpecification.DescribedTable(Shapes.descriptor(Shape.CLEARED)),
                ScalarArgumentSpecification.builder().name(TICKET).type(VARCHAR).build());
        this.catalog = catalog;
        this.budgets = budgets;
    }

    /** Hands {@code runner} the query that clears. */
    <T> T during(Clearing clearing, Function<String, T> runner) {
        String ticket = UUID.randomUUID().toString();
        tickets.put(ticket, clearing);
        try {
            return runner.apply("SELECT * FROM TABLE(%s('%s'))"
                    .formatted(Dialect.TRINO.quote(List.of(catalog, TrinoWarmups.SCHEMA, NAME)), ticket));
        } finally {
            tickets.remove(ticket);
        }
    }

    @Override
    public TableFunctionAnalysis analyze(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            Map<String, Argument> arguments,
            ConnectorAccessControl accessControl) {
        Clearing clearing = tickets.get(String.valueOf(text(arguments, TICKET)));
        if (clearing == null) {
            throw new TrinoException(
                    StandardErrorCode.INVALID_FUNCTION_ARGUMENT, "To clear the cache, CALL system.clear_cache()");
        }
        return TableFunctionAnalysis.builder()
                .handle(new Call(clearing, budgets.changes()))
                .build();
    }

    /** Runs on every node. */
    public record Call(
            @JsonProperty("clearing") Clearing clearing,
            @JsonProperty("budgets") Budgets.Changes budgets) implements FunctionCall {
        @Override
        public Shape shape() {
            return Shape.CLEARED;
        }

        @Override
        public Set<Node> nodes(ScanServices services) {
            return services.nodes().getAllNodes();
        }

        @Override
        public List<Row> run(TrinoWarmups catalog, ScanServices services, ConnectorSession session)
                throws InterruptedException {
            services.cache().budgets().adopt(budgets);
            return List.of(
                    Row.of(services.self().getNodeIdentifier(), services.cache().clear(clearing)));
        }
    }
}
