package io.lakecache.trino.scan;

import io.lakecache.scan.ScanRange;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.function.Consumer;

/** The rows of one split, with its deletes held apart so that what we cache is true of every snapshot. */
public interface DataRange {
    ScanRange range();

    /** Gives each row's offset from the start of the file. */
    ColumnHandle offsetColumn();

    /**
     * Opens the stock reader on all rows, deleted ones too.
     *
     * @param implied the reader may prune rows outside this domain, and by nothing else
     */
    ConnectorPageSource openReader(List<ColumnHandle> columns, TupleDomain<ColumnHandle> implied);

    boolean hasDeletes();

    /** The columns that the deletes are matched on, apart from the offset. */
    List<ColumnHandle> deleteColumns();

    /** Loads the deletes. The result drops the deleted rows from pages of these columns. */
    Consumer<SourcePage> loadDeletes(List<ColumnHandle> columns);
}
