package io.lakecache.trino.scan;

import com.google.common.reflect.Reflection;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;

/** The arguments with which the engine asks for a split's pages. */
public record SplitRequest(
        ConnectorTransactionHandle transaction,
        ConnectorSession session,
        ConnectorSplit split,
        ConnectorTableHandle table,
        List<ColumnHandle> columns,
        DynamicFilter dynamicFilter,
        SplitExtras extras) {
    public ConnectorPageSource open(ConnectorPageSourceProvider provider) {
        return extras.open(provider, this);
    }

    /** A read of our own. {@code prune} says whether the request's join filters apply to it. */
    public SplitRequest reading(
            boolean prune,
            ConnectorSplit otherSplit,
            ConnectorTableHandle otherTable,
            List<ColumnHandle> otherColumns) {
        return new SplitRequest(
                transaction,
                session,
                otherSplit,
                otherTable,
                otherColumns,
                prune ? dynamicFilter : DynamicFilter.EMPTY,
                extras);
    }

    SplitRequest withJoins(TupleDomain<ColumnHandle> joins) {
        return new SplitRequest(transaction, session, split, table, columns, new FixedDynamicFilter(joins), extras);
    }

    /** Parquet's page indexes skip rows in a way that its row numbers, and our counting, do not follow. */
    public SplitRequest withoutPageIndexes() {
        ConnectorSession plain = Reflection.newProxy(
                ConnectorSession.class,
                (_, method, arguments) ->
                        method.getName().equals("getProperty") && arguments[0].equals("parquet_use_column_index")
                                ? false
                                : Proxies.forward(session, method, arguments));
        return new SplitRequest(transaction, plain, split, table, columns, dynamicFilter, extras);
    }

    SplitRequest withSplit(ConnectorSplit other) {
        return new SplitRequest(transaction, session, other, table, columns, dynamicFilter, extras);
    }
}
