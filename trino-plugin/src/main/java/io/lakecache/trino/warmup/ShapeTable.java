package io.lakecache.trino.warmup;

import io.airlift.slice.Slice;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.warmup.WarmupService;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of our tables in the schema {@code system}. */
record ShapeTable(
        Shape shape,
        Distribution distribution,
        BiFunction<ConnectorSession, TupleDomain<Integer>, ConnectorPageSource> pages)
        implements SystemTable {
    /** Of the coordinator's tasks, runs, preloads, rules and the like. */
    static ShapeTable ofService(Shape shape, WarmupService service) {
        return new ShapeTable(
                shape,
                Distribution.SINGLE_COORDINATOR,
                (session, constraint) -> fixed(
                        shape,
                        TrinoWarmups.userErrors(
                                () -> service.table(shape, session.getUser(), cluster(shape, constraint))),
                        session));
    }

    /** Its rows take queries of their own, which must not wait for the engine's thread that asks. */
    static ShapeTable ofReport(Shape shape, TrinoWarmups catalog) {
        return new ShapeTable(
                shape,
                Distribution.SINGLE_COORDINATOR,
                (session, _) ->
                        new CallPageSource(new CallProcessor(shape, session, () -> catalog.report(shape, session))));
    }

    /** Each node gives its own rows. */
    static ShapeTable ofNodes(Shape shape, Supplier<List<Row>> rows) {
        return new ShapeTable(shape, Distribution.ALL_NODES, (session, _) -> fixed(shape, rows.get(), session));
    }

    @Override
    public Distribution getDistribution() {
        return distribution;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return Shapes.table(shape);
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        return pages.apply(session, constraint);
    }

    private static ConnectorPageSource fixed(Shape shape, List<Row> rows, ConnectorSession session) {
        return new FixedPageSource(List.of(Shapes.page(shape, rows, session)));
    }

    private static @Nullable String cluster(Shape shape, TupleDomain<Integer> constraint) {
        return constraint
                .getDomains()
                .map(domains -> domains.get(0))
                .filter(first -> shape.columns().getFirst().name().equals("vcluster") && first.isSingleValue())
                .map(first -> ((Slice) first.getSingleValue()).toStringUtf8())
                .orElse(null);
    }
}
