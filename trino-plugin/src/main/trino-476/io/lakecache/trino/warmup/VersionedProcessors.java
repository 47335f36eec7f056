package io.lakecache.trino.warmup;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import io.trino.spi.function.table.TableFunctionSplitProcessor;
import java.util.function.BiFunction;

/** Hands each call of our table functions to {@code processors}. */
record VersionedProcessors(BiFunction<FunctionCall, ConnectorSession, TableFunctionSplitProcessor> processors)
        implements TableFunctionProcessorProvider {
    @Override
    public TableFunctionSplitProcessor getSplitProcessor(
            ConnectorSession session, ConnectorTableFunctionHandle handle, ConnectorSplit split) {
        return processors.apply((FunctionCall) handle, session);
    }
}
