package io.lakecache.trino.scan;

import io.lakecache.trino.engine.CompiledFilter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SourcePage;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a page that the filter does not rule out. */
final class PageMatcher {
    private final CompiledFilter filter;
    private final WatchedSession session;
    private final int[] channels;
    private CompiledFilter.Evaluator evaluator;

    /** {@code channels} says where the page holds each of the filter's columns. */
    PageMatcher(CompiledFilter filter, ConnectorSession session, int[] channels) {
        this.filter = filter;
        this.session = new WatchedSession(session);
        this.channels = channels;
        this.evaluator = filter.newEvaluator();
    }

    /** Whether the filter has used something of this one query, such as its start time. Nothing can be learnt then. */
    boolean dependsOnQuery() {
        return session.wasQuerySpecific();
    }

    /** If the filter fails on a row, the whole page stays, and it is for the engine to raise the error or not. */
    int[] candidates(SourcePage page) {
        Inputs inputs = new Inputs(page, channels);
        try {
            return evaluator.matches(session, inputs);
        } catch (RuntimeException _) {
            evaluator = filter.newEvaluator();
            return all(page);
        } finally {
            inputs.rethrowReadFailure();
        }
    }

    static int[] all(SourcePage page) {
        int[] positions = new int[page.getPositionCount()];
        Arrays.setAll(positions, position -> position);
        return positions;
    }

    /** Tells a failure of the reader, after which it must not be used, from one of the filter. */
    private static final class Inputs extends ChannelView {
        private @Nullable RuntimeException readFailure;

        Inputs(SourcePage page, int[] channels) {
            super(page, channels);
        }

        @Override
        public Block getBlock(int channel) {
            try {
                return super.getBlock(channel);
            } catch (RuntimeException e) {
                readFailure = e;
                throw e;
            }
        }

        @Override
        public Page getPage() {
            return getColumns(IntStream.range(0, getChannelCount()).toArray());
        }

        void rethrowReadFailure() {
            if (readFailure != null) {
                throw readFailure;
            }
        }
    }
}
