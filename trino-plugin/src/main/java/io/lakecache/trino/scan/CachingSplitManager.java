package io.lakecache.trino.scan;

import io.lakecache.placement.Placement;
import io.lakecache.trino.config.SessionSwitches;
import io.trino.spi.Node;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a scan's filter where it is final: when the engine asks for splits. The engine still applies it itself. */
public record CachingSplitManager(StockConnector stock, ScanServices services) implements ConnectorSplitManager {
    private static final Logger LOG = LoggerFactory.getLogger(CachingSplitManager.class);

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> dynamicFilterColumns,
            Constraint constraint) {
        Optional<StockConnector.TableColumns> columns = stock.table(table);
        Optional<SplitFilter> filter = columns.flatMap(known -> filter(session, known, constraint));
        ConnectorSplitSource splits = stock.connector()
                .getSplitManager()
                .getSplits(transaction, session, table, dynamicFilterColumns, constraint);
        if (filter.isEmpty() && (columns.isEmpty() || !SessionSwitches.isBlockCacheEnabled(session))) {
            return splits;
        }
        return new CachingSplitSource(
                splits, filter, new Placement<>(services.nodes().getWorkerNodes(), Node::getNodeIdentifier));
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        return stock.connector().getSplitManager().getSplits(transaction, session, function);
    }

    private Optional<SplitFilter> filter(
            ConnectorSession session, StockConnector.TableColumns columns, Constraint constraint) {
        if (!SessionSwitches.isPredicateCacheEnabled(session)) {
            return Optional.empty();
        }
        try {
            return services.engine()
                    .describe(session, constraint, columns::id)
                    .map(filter -> services.cache()
                                    .history()
                                    .admit(
                                            columns.tableName(),
                                            filter.id(),
                                            session.getQueryId().hashCode(),
                                            services.admission())
                            ? SplitFilter.toLearn(filter)
                            : SplitFilter.toLookUp(filter));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug("The filter of query {} runs uncached", session.getQueryId(), e);
            return Optional.empty();
        }
    }
}
