package io.lakecache.trino.scan;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import java.util.List;
import java.util.Set;

/** Turns the engine's calls into {@link ScanRequest}s. */
public interface VersionedSplitManager extends ConnectorSplitManager {
    StockConnector stock();

    ConnectorSplitSource splits(ScanRequest request);

    @Override
    default ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            Set<ColumnHandle> dynamicFilter,
            Constraint constraint) {
        return splits(new ScanRequest(
                transaction,
                session,
                table,
                constraint,
                () -> stock().connector()
                        .getSplitManager()
                        .getSplits(transaction, session, table, dynamicFilter, constraint)));
    }

    /** The stock splits of a handle, pruned by nothing else. */
    static ConnectorSplitSource all(
            StockConnector stock,
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table) {
        return stock.connector()
                .getSplitManager()
                .getSplits(transaction, session, table, Set.of(), Constraint.alwaysTrue());
    }

    static List<ConnectorSplit> awaitBatch(ConnectorSplitSource splits, int maxSize) {
        return splits.getNextBatch(maxSize, DynamicFilterSnapshot.EMPTY).join();
    }
}
