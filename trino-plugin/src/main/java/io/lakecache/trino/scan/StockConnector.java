package io.lakecache.trino.scan;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.insight.ScannedTable;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.files.ReadContext;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A running stock connector, and how to look inside its handles. */
public interface StockConnector {
    TableFormat.Started started();

    default Connector connector() {
        return started().connector();
    }

    default TrinoFileSystemFactory fileSystems() {
        return started().parts().getInstance(TrinoFileSystemFactory.class);
    }

    default ConnectorMetadata metadata(ConnectorSession session, ConnectorTransactionHandle transaction) {
        return connector().getMetadata(session, transaction);
    }

    /** Empty for anything but a data table. */
    Optional<SchemaTableName> name(ConnectorTableHandle table);

    /** Empty for a scan whose rows must not be dropped, and for anything but a data table. */
    Optional<TableColumns> table(ConnectorTableHandle table);

    TableContents contents();

    /** For a data table. */
    TablePartitions partitions(ConnectorTableHandle table);

    /** For a split of a data table. */
    SplitFile file(ConnectorSplit split);

    /** Serves one scan of one task. */
    RangeOpener newRangeOpener(ConnectorPageSourceProvider stock);

    /** {@code written} grows with the time of the file's write. */
    record SplitFile(String location, long start, long length, long written) {
        NewestFirst.Age age() {
            return new NewestFirst.Age(location, written);
        }
    }

    /** A scan of a table that can be cached. */
    interface TableColumns {
        /** Or any other name of the table, if its handle has no location. */
        String location();

        /** Changes with every commit. Empty if the format has no versions. */
        Optional<String> version();

        /** What the scan's files were pruned by. */
        TupleDomain<ColumnHandle> predicate();

        List<ColumnHandle> projection();

        /** The name of a column, or of the top-level column that holds a field. */
        String baseName(ColumnHandle column);

        boolean isTopLevel(ColumnHandle column);

        /** Whether the engine may place the scan's splits by their buckets. */
        boolean isBucketed();

        /** As {@link ScannedTable} names it. */
        String format();

        /** Everything that decides the column's values in a given file. Empty for a metadata column. */
        Optional<Fingerprint> id(ColumnHandle column);

        Type type(ColumnHandle column);

        /** Identifies a key's column in a way that Spark does too. */
        default Optional<String> portableId(ColumnHandle column) {
            return Optional.empty();
        }

        /** The columns that the table names as its key. */
        default Set<String> identifierFields() {
            return Set.of();
        }
    }

    /** Looks inside splits. */
    interface RangeOpener {
        /**
         * Empty if the split cannot be cached. Throws if the user may not read its file.
         *
         * @param implied by the filter being learnt, as the request's join filters are
         */
        Optional<DataRange> open(SplitRequest request, TupleDomain<ColumnHandle> implied) throws IOException;

        /** What the stock reader would read of the split's data file and deletes. */
        List<Extent> extents(SplitRequest request, ReadContext context);

        /** False if the split describes an earlier content of its file. No cache can be used for it then. */
        default boolean isCurrent(SplitRequest request) {
            return true;
        }

        default long memoryBytes() {
            return 0;
        }
    }
}
