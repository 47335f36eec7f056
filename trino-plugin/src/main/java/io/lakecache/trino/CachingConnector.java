package io.lakecache.trino;

import com.google.common.collect.Sets;
import io.lakecache.trino.results.CatalogReading;
import io.lakecache.trino.results.ResultInputs;
import io.lakecache.trino.scan.CachingPageSourceProvider;
import io.lakecache.trino.scan.CachingSplitManager;
import io.lakecache.trino.scan.ScanServices;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.UnwrappingPartitioningProvider;
import io.lakecache.trino.warmup.StockFunctions;
import io.lakecache.trino.warmup.TrinoWarmups;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorCapabilities;
import io.trino.spi.connector.ConnectorIndexProvider;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorRecordSetProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableProcedureMetadata;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunction;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.transaction.IsolationLevel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A stock connector whose scans go through the caches. Metadata and writes are the stock connector's. */
final class CachingConnector extends VersionedConnector {

    private final StockConnector wrapped;
    private final ScanServices services;
    private final TrinoWarmups warmups;
    private final List<PropertyMetadata<?>> switches;

    private final Runnable onShutdown;

    /** The endpoint reads this field by its name. */
    @SuppressWarnings("UnusedVariable")
    private final ResultInputs resultInputs;

    CachingConnector(
            StockConnector wrapped,
            ScanServices services,
            TrinoWarmups warmups,
            List<PropertyMetadata<?>> switches,
            CatalogReading reading,
            Runnable onShutdown) {
        super(wrapped.connector());
        this.wrapped = wrapped;
        this.services = services;
        this.warmups = warmups;
        this.switches = switches;

        this.onShutdown = onShutdown;
        this.resultInputs =
                new ResultInputs(wrapped, warmups, reading, services.cache().results());
    }

    @Override
    public ConnectorSplitManager getSplitManager() {
        return new CachingSplitManager(wrapped, services, warmups, warmups::splits);
    }

    @Override
    public ConnectorPageSourceProviderFactory getPageSourceProviderFactory() {
        return this::getPageSourceProvider;
    }

    @Override
    public ConnectorPageSourceProvider getPageSourceProvider() {
        return new CachingPageSourceProvider(wrapped, services, warmups::openRemoteState);
    }

    @Override
    public ConnectorNodePartitioningProvider getNodePartitioningProvider() {
        return new UnwrappingPartitioningProvider(stock.getNodePartitioningProvider());
    }

    @Override
    public Set<SystemTable> getSystemTables() {
        return Sets.union(stock.getSystemTables(), warmups.tables());
    }

    @Override
    public List<PropertyMetadata<?>> getSessionProperties() {
        return Stream.concat(stock.getSessionProperties().stream(), switches.stream())
                .toList();
    }

    @Override
    public void shutdown() {
        try {
            warmups.close();
            stock.shutdown();
        } finally {
            onShutdown.run();
        }
    }

    @Override
    public ConnectorTransactionHandle beginTransaction(
            IsolationLevel isolationLevel, boolean readOnly, boolean autoCommit) {
        return stock.beginTransaction(isolationLevel, readOnly, autoCommit);
    }

    @Override
    public ConnectorMetadata getMetadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return StockFunctions.metadata(warmups.gate(wrapped.metadata(session, transaction)));
    }

    @Override
    public ConnectorRecordSetProvider getRecordSetProvider() {
        return stock.getRecordSetProvider();
    }

    @Override
    public ConnectorPageSinkProvider getPageSinkProvider() {
        return stock.getPageSinkProvider();
    }

    @Override
    public ConnectorIndexProvider getIndexProvider() {
        return stock.getIndexProvider();
    }

    @Override
    public Optional<FunctionProvider> getFunctionProvider() {
        return Optional.of(
                StockFunctions.provider(stock.getFunctionProvider().orElse(new FunctionProvider() {}), warmups));
    }

    @Override
    public Set<Procedure> getProcedures() {
        return Sets.union(stock.getProcedures(), warmups.procedures());
    }

    @Override
    public Set<TableProcedureMetadata> getTableProcedures() {
        return stock.getTableProcedures();
    }

    @Override
    public Set<ConnectorTableFunction> getTableFunctions() {
        return Sets.union(stock.getTableFunctions(), warmups.functions());
    }

    @Override
    public List<PropertyMetadata<?>> getSchemaProperties() {
        return stock.getSchemaProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getAnalyzeProperties() {
        return stock.getAnalyzeProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getTableProperties() {
        return stock.getTableProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getViewProperties() {
        return stock.getViewProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getMaterializedViewProperties() {
        return stock.getMaterializedViewProperties();
    }

    @Override
    public List<PropertyMetadata<?>> getColumnProperties() {
        return stock.getColumnProperties();
    }

    @Override
    public ConnectorAccessControl getAccessControl() {
        return stock.getAccessControl();
    }

    @Override
    public void commit(ConnectorTransactionHandle transaction) {
        warmups.end(transaction);
        stock.commit(transaction);
    }

    @Override
    public void rollback(ConnectorTransactionHandle transaction) {
        warmups.end(transaction);
        stock.rollback(transaction);
    }

    @Override
    public boolean isSingleStatementWritesOnly() {
        return stock.isSingleStatementWritesOnly();
    }

    @Override
    public Set<ConnectorCapabilities> getCapabilities() {
        return stock.getCapabilities();
    }
}
