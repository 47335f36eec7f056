package io.lakecache.trino.delta;

import io.lakecache.trino.scan.ReaderSettings;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TableContents;
import io.lakecache.trino.scan.TableFormat;
import io.lakecache.trino.scan.TablePartitions;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.deltalake.DeltaLakeConnectorFactory;
import io.trino.plugin.deltalake.DeltaLakeSplit;
import io.trino.plugin.deltalake.DeltaLakeTableHandle;
import io.trino.plugin.deltalake.transactionlog.DeltaLakeSchemaSupport;
import io.trino.plugin.deltalake.transactionlog.TransactionLogAccess;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.TypeManager;
import java.util.Map;
import java.util.Optional;

/** Starts Trino's Delta Lake connector. */
public final class DeltaFormat implements TableFormat {
    @Override
    public StockConnector start(
            String catalogName, Map<String, String> properties, ConnectorContext context, Hooks hooks) {
        Started started = hooks.start(module ->
                DeltaLakeConnectorFactory.createConnector(catalogName, properties, context, Optional.empty(), module));
        return new Running(
                started,
                hooks,
                new ReaderSettings(properties, started.connector()),
                new SnapshotGuard(
                        started.parts().getInstance(TransactionLogAccess.class),
                        started.parts().getInstance(TrinoFileSystemFactory.class),
                        hooks.files()));
    }

    record Running(Started started, Hooks hooks, ReaderSettings settings, SnapshotGuard snapshots)
            implements StockConnector {
        @Override
        public ConnectorMetadata metadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
            return snapshots.guard(connector().getMetadata(session, transaction));
        }

        @Override
        public Optional<SchemaTableName> name(ConnectorTableHandle handle) {
            return handle instanceof DeltaLakeTableHandle table
                    ? Optional.of(table.getSchemaTableName())
                    : Optional.empty();
        }

        @Override
        public Optional<TableColumns> table(ConnectorTableHandle handle) {
            // OPTIMIZE replaces the files that it reads, and ANALYZE picks its own.
            return handle instanceof DeltaLakeTableHandle table
                            && !table.isRecordScannedFiles()
                            && !table.isOptimize()
                            && table.getAnalyzeHandle().isEmpty()
                    ? Optional.of(new DeltaColumns(table))
                    : Optional.empty();
        }

        @Override
        public TableContents contents() {
            return new DeltaContents(fileSystems());
        }

        @Override
        public TablePartitions partitions(ConnectorTableHandle handle) {
            DeltaLakeTableHandle table = (DeltaLakeTableHandle) handle;
            return new DeltaPartitions(
                    DeltaLakeSchemaSupport.extractPartitionColumns(
                            table.getMetadataEntry(),
                            table.getProtocolEntry(),
                            started.parts().getInstance(TypeManager.class)),
                    DeltaLakeSchemaSupport.getColumnMappingMode(table.getMetadataEntry(), table.getProtocolEntry()));
        }

        @Override
        public SplitFile file(ConnectorSplit split) {
            DeltaLakeSplit file = (DeltaLakeSplit) split;
            return new SplitFile(file.getPath(), file.getStart(), file.getLength(), file.getFileModifiedTime());
        }

        @Override
        public RangeOpener newRangeOpener(ConnectorPageSourceProvider stock) {
            return new DeltaRanges(this, stock);
        }
    }
}
