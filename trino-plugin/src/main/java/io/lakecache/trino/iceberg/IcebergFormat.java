package io.lakecache.trino.iceberg;

import static java.util.Objects.requireNonNull;

import com.google.inject.Injector;
import com.google.inject.Provider;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TableFormat;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.plugin.iceberg.IcebergConfig;
import io.trino.plugin.iceberg.IcebergConnectorFactory;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergPageSourceProviderFactory;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.TableType;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Starts Trino's Iceberg connector. */
public final class IcebergFormat implements TableFormat {
    @Override
    public StockConnector start(
            String catalogName, Map<String, String> properties, ConnectorContext context, Hooks hooks) {
        AtomicReference<Provider<Injector>> injector = new AtomicReference<>();
        Connector connector = IcebergConnectorFactory.createConnector(
                catalogName,
                properties,
                context,
                binder -> {
                    binder.install(hooks.fileCache());
                    injector.set(binder.getProvider(Injector.class));
                },
                Optional.empty());
        Injector stock = requireNonNull(injector.get()).get();
        return new Running(
                connector,
                stock.getInstance(TrinoFileSystemFactory.class),
                new IcebergServices(
                        hooks.files(),
                        hooks.blockSerde(),
                        context.getTypeManager(),
                        stock.getInstance(IcebergFileSystemFactory.class),
                        stock.getInstance(IcebergPageSourceProviderFactory.class),
                        stock.getInstance(IcebergConfig.class).isEqualityDeletesBlocksHashEnabled()
                                ? Optional.of(context.getBlocksHashFactory())
                                : Optional.empty()));
    }

    private record Running(Connector connector, TrinoFileSystemFactory fileSystems, IcebergServices services)
            implements StockConnector {
        @Override
        public Optional<SchemaTableName> name(ConnectorTableHandle handle) {
            return handle instanceof IcebergTableHandle table && table.getTableType() == TableType.DATA
                    ? Optional.of(table.getSchemaTableName())
                    : Optional.empty();
        }

        @Override
        public NewestFirst.Age age(ConnectorSplit split) {
            IcebergSplit file = (IcebergSplit) split;
            return new NewestFirst.Age(file.path(), file.dataSequenceNumber().orElse(0));
        }

        @Override
        public Optional<TableColumns> table(ConnectorTableHandle handle) {
            // OPTIMIZE replaces the files that it reads, so it must see every row of them.
            return handle instanceof IcebergTableHandle table
                            && table.getTableType() == TableType.DATA
                            && !table.isRecordScannedFiles()
                    ? Optional.of(new IcebergColumns(table))
                    : Optional.empty();
        }

        @Override
        public RangeOpener newRangeOpener(ConnectorPageSourceProvider stock) {
            return new IcebergRanges(services, stock);
        }
    }
}
