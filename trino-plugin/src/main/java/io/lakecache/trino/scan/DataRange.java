package io.lakecache.trino.scan;

import io.lakecache.block.Source;
import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanCache;
import io.lakecache.scan.ScanRange;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The rows of one split, with its deletes held apart so that what we cache is true of every snapshot. */
public interface DataRange {
    ScanRange range();

    /**
     * Opens the stock reader on all rows, deleted ones too. The channel after the columns has each row's offset.
     *
     * @param prune whether the reader may leave out rows that the filter being learnt rules out
     */
    ConnectorPageSource openReader(List<ColumnHandle> columns, boolean prune);

    /** The bytes of the range's file, if it is a Parquet file of an Iceberg table. */
    default Optional<Source> parquetFile() {
        return Optional.empty();
    }

    default boolean hasDeletes() {
        return false;
    }

    /** Deletes that name rows by their offsets alone. */
    interface DeletedOffsets extends ScanCache.DeleteLoader {
        Fingerprint id();
    }

    /** For a range that has deletes. Empty if some of them compare values. */
    default Optional<DeletedOffsets> deletedOffsets() {
        return Optional.empty();
    }

    /** The columns that the deletes are matched on, apart from the offset. */
    default List<ColumnHandle> deleteColumns() {
        return List.of();
    }

    /** Loads the deletes that {@link #deletedOffsets} cannot give. The result drops the deleted rows from pages of these columns and the offset. */
    default Consumer<SourcePage> loadDeletes(List<ColumnHandle> columns) {
        return _ -> {};
    }

    /** The part of what the stock reader would prune by that the cached filter alone implies. */
    static <C extends ColumnHandle> TupleDomain<C> pruning(TupleDomain<C> stock, TupleDomain<ColumnHandle> implied) {
        return stock.filter((column, domain) -> domain.contains(implied.getDomain(column, domain.getType())));
    }
}
