package io.lakecache.trino.scan;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.files.ReadContext;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A running stock connector, and how to look inside its handles. */
public interface StockConnector {
    Connector connector();

    TrinoFileSystemFactory fileSystems();

    /** Empty for anything but a data table. */
    Optional<SchemaTableName> name(ConnectorTableHandle table);

    /** For a split of a data table. */
    NewestFirst.Age age(ConnectorSplit split);

    /** Empty for a scan whose rows must not be dropped, and for anything but a data table. */
    Optional<TableColumns> table(ConnectorTableHandle table);

    /** Serves one scan of one task. */
    RangeOpener newRangeOpener(ConnectorPageSourceProvider stock);

    /** The columns of a table that can be cached. */
    interface TableColumns {
        String location();

        /** Changes with every commit. */
        String version();

        /** What the scan's files were pruned by. */
        TupleDomain<ColumnHandle> predicate();

        List<ColumnHandle> projection();

        /** The name of a column, or of the top-level column that holds a field. */
        String baseName(ColumnHandle column);

        /** Everything that decides the column's values in a given file. Empty for a metadata column. */
        Optional<Fingerprint> id(ColumnHandle column);

        io.trino.spi.type.Type type(ColumnHandle column);
    }

    /** Looks inside splits. */
    interface RangeOpener {
        /** Empty if the split cannot be cached. Throws if the user may not read its file. */
        Optional<DataRange> open(SplitRequest request) throws IOException;

        /** What the stock reader would read of the split's data file and deletes. */
        List<Extent> extents(SplitRequest request, ReadContext context);

        long memoryBytes();
    }
}
