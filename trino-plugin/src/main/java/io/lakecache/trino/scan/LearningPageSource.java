package io.lakecache.trino.scan;

import static io.trino.spi.type.BigintType.BIGINT;

import io.lakecache.scan.Learning;
import io.lakecache.trino.engine.Blocks;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Evaluates the filter on a whole range, or on a wider filter's candidates. The engine gets only the candidates, so it hardly pays to evaluate again. */
final class LearningPageSource extends ForwardingPageSource {
    private final Learning<Block, Block> learning;
    private final RangeLayout layout;
    private final PageMatcher matcher;

    /** The engine may close us from another thread, after which the reader seems to have ended. */
    private volatile boolean closed;

    LearningPageSource(Learning<Block, Block> learning, RangeLayout layout, PageMatcher matcher) {
        super(Optional.ofNullable(learning.base())
                .map(base -> HitPageSource.forLearning(base, layout))
                .orElseGet(() -> layout.openReader(
                        IntStream.range(0, layout.columnCount()).toArray(), true)));
        this.learning = learning;
        this.layout = layout;
        this.matcher = matcher;
    }

    @Override
    public boolean isFinished() {
        boolean finished = reader.isFinished();
        if (finished && !closed) {
            learning.finish();
        }
        return finished;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        try {
            SourcePage page = reader.getNextSourcePage();
            if (page == null || page.getPositionCount() == 0) {
                return page;
            }
            return learning.isActive() ? learn(page) : layout.toOutput(page);
        } catch (RuntimeException | Error e) {
            // A reader that fails closes itself, and then reports that it is finished.
            learning.close();
            throw e;
        }
    }

    /** Records the page's candidates, and returns them. */
    private SourcePage learn(SourcePage page) {
        int rowCount = page.getPositionCount();
        int[] positions = learning.presumesMatches() ? PageMatcher.all(page) : matcher.candidates(page);
        if (matcher.dependsOnQuery()) {
            learning.giveUp();
            return layout.toOutput(page);
        }
        if (positions.length == 0) {
            learning.endBatch(rowCount);
            return RangeLayout.emptyPage();
        }
        SourcePage candidates = page;
        if (positions.length < rowCount) {
            page.selectPositions(positions, 0, positions.length);
            candidates = SourcePage.create(Blocks.copySelected(page, layout.columnCount() + 1));
        }
        Block offsets = candidates.getBlock(layout.columnCount());
        for (int i = 0; i < positions.length; i++) {
            learning.addCandidate(BIGINT.getLong(offsets, i));
        }
        for (int channel = 0, wanted = learning.wantsValues() ? layout.columnCount() : 0; channel < wanted; channel++) {
            learning.addValues(channel, candidates.getBlock(channel), positions.length);
        }
        learning.endBatch(rowCount);
        return layout.toOutput(candidates);
    }

    @Override
    public void close() throws IOException {
        closed = true;
        learning.close();
        reader.close();
    }
}
