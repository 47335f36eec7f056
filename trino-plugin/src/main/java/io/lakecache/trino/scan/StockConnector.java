package io.lakecache.trino.scan;

import io.lakecache.key.Fingerprint;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorTableHandle;
import java.io.IOException;
import java.util.Optional;

/** A running stock connector, and how to look inside its handles. */
public interface StockConnector {
    Connector connector();

    /** Empty for a scan whose rows must not be dropped, and for anything but a data table. */
    Optional<TableColumns> table(ConnectorTableHandle table);

    /** Serves one scan of one task. */
    RangeOpener newRangeOpener(ConnectorPageSourceProvider stock);

    /** The columns of a table that can be cached. */
    interface TableColumns {
        String tableName();

        /** Everything that decides the column's values in a given file. Empty for a metadata column. */
        Optional<Fingerprint> id(ColumnHandle column);

        io.trino.spi.type.Type type(ColumnHandle column);
    }

    /** Looks inside splits. */
    interface RangeOpener {
        /** Empty if the split cannot be cached. Throws if the user may not read its file. */
        Optional<DataRange> open(SplitRequest request) throws IOException;

        long memoryBytes();
    }
}
