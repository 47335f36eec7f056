package io.lakecache.trino.scan;

import static io.trino.spi.type.BigintType.BIGINT;

import io.lakecache.rows.CachedColumn;
import io.lakecache.scan.CandidateCursor;
import io.lakecache.scan.Hit;
import io.lakecache.scan.RangeRead;
import io.lakecache.trino.engine.Blocks;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.SourcePage;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Serves a range's candidates: cached columns from memory, and the others from the pages of the file that hold one. */
final class HitPageSource extends ForwardingPageSource {
    private final Hit<Block, Block> hit;
    private final RangeLayout layout;
    private final int[] missing;
    private final boolean withOffsets;

    /** Few of an index's candidates match, so the other columns are decoded only where the key does. */
    private final boolean lazy;

    private final UnaryOperator<SourcePage> output;
    private final int[] candidates;
    private final CandidateCursor cursor;

    /** The missing columns of the candidates from {@link #rank} on, as far as they have been read. */
    private Page unserved;

    private int rank;

    static ConnectorPageSource forEngine(Hit<Block, Block> hit, RangeLayout layout) {
        return new HitPageSource(hit, layout, hit.missingColumns(), layout.hasDeletes(), layout::toOutput);
    }

    /** Gives pages as the range's reader would: with the deleted rows, and with offsets. */
    static ConnectorPageSource forLearning(Hit<Block, Block> hit, RangeLayout layout) {
        return new HitPageSource(hit, layout, hit.missingColumns(), true, page -> page);
    }

    private HitPageSource(
            Hit<Block, Block> hit,
            RangeLayout layout,
            int[] missing,
            boolean withOffsets,
            UnaryOperator<SourcePage> output) {
        super(missing.length == 0 ? new EmptyPageSource() : layout.openReader(missing, false));
        this.hit = hit;
        this.layout = layout;
        this.missing = missing;
        this.withOffsets = withOffsets;
        this.lazy = hit.finding().basis() == RangeRead.Basis.KEYS && missing.length > 0;
        this.output = output;
        this.candidates = missing.length > 0 || withOffsets ? hit.candidates() : new int[0];
        this.cursor = new CandidateCursor(candidates);
        this.unserved = new Page(missing.length == 0 ? hit.candidateCount() : 0);
    }

    @Override
    public OptionalLong getCompletedPositions() {
        return OptionalLong.of(rank);
    }

    @Override
    public boolean isFinished() {
        return rank == hit.candidateCount();
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        if (isFinished()) {
            return null;
        }
        if (unserved.getPositionCount() == 0) {
            SourcePage page = readCandidates();
            if (page == null) {
                return RangeLayout.emptyPage();
            }
            if (lazy) {
                return output.apply(page);
            }
            keep(page);
        }
        int offsetInChunk = rank % CachedColumn.CHUNK_ROWS;
        int count = Math.min(unserved.getPositionCount(), CachedColumn.CHUNK_ROWS - offsetInChunk);
        Block[] blocks = new Block[layout.columnCount() + (withOffsets ? 1 : 0)];
        for (int channel = 0, read = 0; channel < layout.columnCount(); channel++) {
            blocks[channel] = hit.isCached(channel)
                    ? region(hit.chunk(channel, rank), offsetInChunk, count)
                    : region(unserved.getBlock(read++), 0, count);
        }
        if (withOffsets) {
            long[] offsets =
                    Arrays.stream(candidates, rank, rank + count).asLongStream().toArray();
            blocks[layout.columnCount()] = new LongArrayBlock(count, Optional.empty(), offsets);
        }
        unserved = unserved.getRegion(count, unserved.getPositionCount() - count);
        rank += count;
        return output.apply(SourcePage.create(new Page(count, blocks)));
    }

    /** Reads the next page of the file. One without a candidate is never decoded. */
    private @Nullable SourcePage readCandidates() {
        SourcePage page = reader.getNextSourcePage();
        if (page == null) {
            if (reader.isFinished()) {
                cursor.checkDone();
            }
            return null;
        }
        Block offsets = page.getBlock(missing.length);
        int[] positions = cursor.select(page.getPositionCount(), position -> BIGINT.getLong(offsets, position));
        if (positions.length == 0) {
            return null;
        }
        if (lazy) {
            // The page stays whole, since Trino 476 cannot select from a page twice.
            rank += positions.length;
        } else if (positions.length < page.getPositionCount()) {
            page.selectPositions(positions, 0, positions.length);
        }
        return page;
    }

    private void keep(SourcePage page) {
        unserved = Blocks.copySelected(page, missing.length);
        for (int read = 0; read < missing.length; read++) {
            hit.addValues(missing[read], unserved.getBlock(read), page.getPositionCount());
        }
        if (cursor.isDone()) {
            hit.finish();
        }
    }

    private static Block region(Block block, int offset, int count) {
        return count == block.getPositionCount() ? block : block.getRegion(offset, count);
    }

    @Override
    public void close() throws IOException {
        hit.close();
        reader.close();
    }
}
