package io.lakecache.trino.warmup;

import io.lakecache.health.StoredFile;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.trino.engine.Values;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TablePartitions;
import io.lakecache.trino.scan.VersionedSplitManager;
import io.lakecache.warmup.WarmupSession;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.transaction.IsolationLevel;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Asks the stock connector about its tables directly, so that polling them leaves no queries behind. */
record StockTables(StockConnector stock, ConnectorSession session) {
    private static final StorageScope ANY_SCOPE = new StorageScope(new Fingerprint(0, 0), false);

    List<String> schemas() {
        return read((_, metadata) -> metadata.listSchemaNames(session));
    }

    List<String> tables(String schema) {
        return read((_, metadata) -> metadata.listTables(session, Optional.of(schema)).stream()
                .map(SchemaTableName::getTableName)
                .toList());
    }

    boolean exists(SchemaTableName name) {
        return read(
                (_, metadata) -> handle(metadata, name).flatMap(stock::table).isPresent());
    }

    /** A Hive table's version is its files, each from when it is old enough to be cached. */
    Optional<String> version(SchemaTableName name) {
        return read((transaction, metadata) -> handle(metadata, name)
                .flatMap(table -> stock.table(table)
                        .map(known -> known.version().orElseGet(() -> {
                            LongAdder sum = new LongAdder();
                            forEachFile(
                                    transaction,
                                    table,
                                    file -> FileVersion.timed(
                                                    ANY_SCOPE,
                                                    file.location(),
                                                    file.start() + file.length(),
                                                    Instant.ofEpochMilli(file.written()),
                                                    Instant.now())
                                            .ifPresent(version ->
                                                    sum.add(version.id().low())));
                            return sum.toString();
                        }))));
    }

    WarmupSession.TableFiles files(SchemaTableName name) {
        return read((transaction, metadata) -> {
            ConnectorTableHandle table = handle(metadata, name).orElseThrow();
            Set<String> files = new HashSet<>();
            forEachFile(transaction, table, file -> files.add(file.location()));
            return new WarmupSession.TableFiles(stock.table(table).orElseThrow().location(), files);
        });
    }

    List<StoredFile> storedFiles(SchemaTableName name) {
        return read((transaction, metadata) -> {
            ConnectorTableHandle table = handle(metadata, name).orElseThrow();
            TablePartitions partitions = stock.partitions(table);
            Map<String, StoredFile> files = new HashMap<>();
            forEachSplit(
                    transaction,
                    table,
                    split -> files.computeIfAbsent(stock.file(split).location(), _ -> partitions.file(split)));
            return List.copyOf(files.values());
        });
    }

    TablePartitions partitions(SchemaTableName name) {
        return read((_, metadata) -> stock.partitions(handle(metadata, name).orElseThrow()));
    }

    List<WarmupSession.KeyColumn> keyColumns(SchemaTableName name) {
        return read((_, metadata) -> {
            ConnectorTableHandle table = handle(metadata, name).orElseThrow();
            Set<String> identifiers = stock.table(table).orElseThrow().identifierFields();
            return metadata.getTableMetadata(session, table).getColumns().stream()
                    .filter(column -> !column.isHidden())
                    .map(column -> new WarmupSession.KeyColumn(
                            column.getName(),
                            column.getType().getDisplayName(),
                            Values.isKeyType(column.getType()),
                            identifiers.stream().anyMatch(column.getName()::equalsIgnoreCase)))
                    .toList();
        });
    }

    private void forEachFile(
            ConnectorTransactionHandle transaction,
            ConnectorTableHandle table,
            Consumer<StockConnector.SplitFile> action) {
        forEachSplit(transaction, table, split -> action.accept(stock.file(split)));
    }

    private void forEachSplit(
            ConnectorTransactionHandle transaction, ConnectorTableHandle table, Consumer<ConnectorSplit> action) {
        try (ConnectorSplitSource splits = VersionedSplitManager.all(stock, transaction, session, table)) {
            while (!splits.isFinished()) {
                VersionedSplitManager.awaitBatch(splits, 1_000).forEach(action);
            }
        }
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
            ConnectorMetadata metadata = stock.metadata(session, transaction);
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
