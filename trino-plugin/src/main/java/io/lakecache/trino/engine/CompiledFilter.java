package io.lakecache.trino.engine;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

/** A filter in the engine's generated code. */
public interface CompiledFilter {
    /** The values that each channel must have for the filter to be true. */
    TupleDomain<Integer> impliedDomain();

    Evaluator newEvaluator();

    /** For one thread at a time. */
    interface Evaluator {
        /** The ascending positions on which the filter is true. Throws what the filter or the page throws. */
        int[] matches(ConnectorSession session, SourcePage page);
    }
}
