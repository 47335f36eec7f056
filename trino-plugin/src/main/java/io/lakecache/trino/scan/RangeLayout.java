package io.lakecache.trino.scan;

import static io.trino.spi.type.BigintType.BIGINT;

import io.lakecache.scan.DeletedRows;
import io.lakecache.scan.ScanCache;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The channels of a range's pages: those that the engine asked for, any more that the deletes need, then the offset. */
final class RangeLayout {
    private final ScanCache cache;
    private final DataRange range;
    private final List<ColumnHandle> columns;
    private final int[] requestedChannels;
    private @Nullable Consumer<SourcePage> deletes;

    RangeLayout(ScanCache cache, DataRange range, List<ColumnHandle> columns, int requestedCount) {
        this.cache = cache;
        this.range = range;
        this.columns = columns;
        this.requestedChannels = IntStream.range(0, requestedCount).toArray();
    }

    /** Also the channel of the offset. */
    int columnCount() {
        return columns.size();
    }

    /** Without deletes, {@link #toOutput} never asks for the offset. */
    boolean hasDeletes() {
        return range.hasDeletes();
    }

    /** Opens a reader of some channels, followed by the offset. */
    ConnectorPageSource openReader(int[] channels, boolean prune) {
        return range.openReader(IntStream.of(channels).mapToObj(columns::get).toList(), prune);
    }

    /** Drops the deleted rows, and the channels that the engine did not ask for. */
    SourcePage toOutput(SourcePage page) {
        if (range.hasDeletes()) {
            if (deletes == null) {
                deletes = range.deletedOffsets().map(this::mask).orElseGet(() -> range.loadDeletes(columns));
            }
            deletes.accept(page);
        }
        return new ChannelView(page, requestedChannels);
    }

    private Consumer<SourcePage> mask(DataRange.DeletedOffsets source) {
        DeletedRows deleted;
        try {
            deleted = cache.deletedRows(range.range(), source.id(), source);
        } catch (IOException e) {
            throw new TrinoException(
                    StandardErrorCode.GENERIC_INTERNAL_ERROR,
                    "Cannot read the deletes of a file: " + e.getMessage(),
                    e);
        }
        return page -> {
            Block offsets = page.getBlock(columns.size());
            int[] positions = PageMatcher.all(page);
            int live = deleted.retainLive(positions, positions.length, position -> BIGINT.getLong(offsets, position));
            if (live < positions.length) {
                page.selectPositions(positions, 0, live);
            }
        };
    }

    /** Lets the engine check for cancellation. A null page would also make it give up its turn. */
    static SourcePage emptyPage() {
        return SourcePage.create(0);
    }
}
