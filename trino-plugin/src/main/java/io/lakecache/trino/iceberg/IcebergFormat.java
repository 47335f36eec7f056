package io.lakecache.trino.iceberg;

import io.lakecache.manifest.ManifestCache;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TableContents;
import io.lakecache.trino.scan.TableFormat;
import io.lakecache.trino.scan.TablePartitions;
import io.trino.plugin.iceberg.IcebergConfig;
import io.trino.plugin.iceberg.IcebergConnectorFactory;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergPageSourceProviderFactory;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.TableType;
import io.trino.plugin.iceberg.catalog.TrinoCatalogFactory;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import java.util.Map;
import java.util.Optional;

/** Starts Trino's Iceberg connector. */
public final class IcebergFormat implements TableFormat {
    @Override
    public StockConnector start(
            String catalogName, Map<String, String> properties, ConnectorContext context, Hooks hooks) {
        ManifestCache.install();
        Started started = hooks.start(module ->
                IcebergConnectorFactory.createConnector(catalogName, properties, context, module, Optional.empty()));
        return new Running(
                started,
                new IcebergServices(
                        hooks,
                        context,
                        started.parts().getInstance(IcebergFileSystemFactory.class),
                        started.parts().getInstance(IcebergPageSourceProviderFactory.class),
                        started.parts().getInstance(IcebergConfig.class)));
    }

    private record Running(Started started, IcebergServices services) implements StockConnector {
        @Override
        public Optional<SchemaTableName> name(ConnectorTableHandle handle) {
            return dataTable(handle).map(IcebergTableHandle::getSchemaTableName);
        }

        @Override
        public Optional<TableColumns> table(ConnectorTableHandle handle) {
            // OPTIMIZE replaces the files that it reads, so it must see every row of them.
            return dataTable(handle)
                    .filter(table -> !table.isRecordScannedFiles())
                    .map(IcebergColumns::new);
        }

        @Override
        public TableContents contents() {
            return new IcebergContents(started.parts().getInstance(TrinoCatalogFactory.class));
        }

        @Override
        public TablePartitions partitions(ConnectorTableHandle table) {
            return new IcebergPartitions(
                    (IcebergTableHandle) table, services.context().getTypeManager());
        }

        @Override
        public SplitFile file(ConnectorSplit split) {
            return IcebergHandles.file(split).extent();
        }

        @Override
        public RangeOpener newRangeOpener(ConnectorPageSourceProvider stock) {
            return new IcebergRanges(services, stock);
        }

        private static Optional<IcebergTableHandle> dataTable(ConnectorTableHandle handle) {
            return handle instanceof IcebergTableHandle table && table.getTableType() == TableType.DATA
                    ? Optional.of(table)
                    : Optional.empty();
        }
    }
}
