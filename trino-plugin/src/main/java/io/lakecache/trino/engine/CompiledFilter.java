package io.lakecache.trino.engine;

import io.lakecache.key.Fingerprint;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SourcePage;
import java.util.List;

/** A filter in the engine's generated code. */
public interface CompiledFilter {
    /** The id of the column in each channel of the pages that it takes. */
    List<Fingerprint> columns();

    Evaluator newEvaluator();

    /** For one thread at a time. */
    interface Evaluator {
        /** The ascending positions on which the filter is true. Throws what the filter or the page throws. */
        int[] matches(ConnectorSession session, SourcePage page);
    }
}
