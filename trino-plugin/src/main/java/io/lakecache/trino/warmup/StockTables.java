package io.lakecache.trino.warmup;

import io.lakecache.key.Folders;
import io.lakecache.trino.scan.StockConnector;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.transaction.IsolationLevel;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/** Asks the stock connector about its tables directly, so that polling them leaves no queries behind. */
record StockTables(StockConnector stock, ConnectorSession session) {
    List<String> schemas() {
        return read((_, metadata) -> metadata.listSchemaNames(session));
    }

    List<String> tables(String schema) {
        return read((_, metadata) -> metadata.listTables(session, Optional.of(schema)).stream()
                .map(SchemaTableName::getTableName)
                .toList());
    }

    Optional<String> version(SchemaTableName name) {
        return read((transaction, metadata) ->
                handle(metadata, name).flatMap(stock::table).map(StockConnector.TableColumns::version));
    }

    Set<Integer> folders(SchemaTableName name) {
        return read((transaction, metadata) -> {
            ConnectorTableHandle table = handle(metadata, name).orElseThrow();
            Set<Integer> folders = new HashSet<>(
                    Set.of(Folders.ofDirectory(stock.table(table).orElseThrow().location())));
            try (ConnectorSplitSource splits = stock.connector()
                    .getSplitManager()
                    .getSplits(transaction, session, table, Set.of(), Constraint.alwaysTrue())) {
                while (!splits.isFinished()) {
                    splits.getNextBatch(1_000, DynamicFilterSnapshot.EMPTY)
                            .join()
                            .forEach(split ->
                                    folders.add(Folders.ofFile(stock.age(split).location())));
                }
            }
            return folders;
        });
    }

    private Optional<ConnectorTableHandle> handle(ConnectorMetadata metadata, SchemaTableName name) {
        return name.getTableName().contains("$")
                        || metadata.getView(session, name).isPresent()
                ? Optional.empty()
                : Optional.ofNullable(metadata.getTableHandle(session, name, Optional.empty(), Optional.empty()));
    }

    private <T> T read(BiFunction<ConnectorTransactionHandle, ConnectorMetadata, T> reading) {
        Connector connector = stock.connector();
        ConnectorTransactionHandle transaction =
                connector.beginTransaction(IsolationLevel.READ_UNCOMMITTED, true, true);
        try {
            ConnectorMetadata metadata = connector.getMetadata(session, transaction);
            metadata.beginQuery(session);
            try {
                return reading.apply(transaction, metadata);
            } finally {
                metadata.cleanupQuery(session);
            }
        } finally {
            connector.commit(transaction);
        }
    }
}
