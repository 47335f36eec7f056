package io.lakecache.trino.engine;

import io.lakecache.filter.Term;
import io.lakecache.key.Fingerprint;
import io.trino.spi.predicate.TupleDomain;

/** A deterministic condition on a scan's rows. Columns go by their ids, so it holds nothing of one query. */
public interface Conjunct {
    Term term();

    /** As the engine prints it in a plan. */
    String text();

    /** The values that columns must have for it to be true. */
    TupleDomain<Fingerprint> implied();
}
