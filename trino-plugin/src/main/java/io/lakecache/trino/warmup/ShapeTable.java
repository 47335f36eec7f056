package io.lakecache.trino.warmup;

import io.airlift.slice.Slice;
import io.lakecache.sql.Shape;
import io.lakecache.warmup.WarmupService;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.metrics.Distribution;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;

/** One of the coordinator's tables of tasks, runs, preloads and rules. */
record ShapeTable(Shape shape, WarmupService service) implements SystemTable {
    @Override
    public Distribution getDistribution() {
        return Distribution.SINGLE_COORDINATOR;
    }

    @Override
    public ConnectorTableMetadata getTableMetadata() {
        return Shapes.table(shape);
    }

    @Override
    public ConnectorPageSource pageSource(
            ConnectorTransactionHandle transaction, ConnectorSession session, TupleDomain<Integer> constraint) {
        String cluster = constraint
                .getDomains()
                .map(domains -> domains.get(0))
                .filter(first -> shape.columns().getFirst().name().equals("vcluster") && first.isSingleValue())
                .map(first -> ((Slice) first.getSingleValue()).toStringUtf8())
                .orElse(null);
        return new FixedPageSource(List.of(Shapes.page(
                shape, TrinoWarmups.userErrors(() -> service.table(shape, session.getUser(), cluster)), session)));
    }
}
