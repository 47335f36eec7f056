package io.lakecache.trino.engine;

import io.lakecache.key.Fingerprint;
import io.lakecache.result.ResultCache;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.Domain;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Trino's own filters and block encodings. */
public interface Engine {
    /**
     * Takes from a scan's constraint the conjuncts that can be cached.
     *
     * @param columnIds identifies a column's values; empty for a column that is never cached
     * @param refusals is told why any are left out
     */
    Optional<EngineFilter> describe(
            ConnectorSession session,
            Constraint constraint,
            Function<ColumnHandle, Optional<Fingerprint>> columnIds,
            Consumer<String> refusals);

    /** What gives a session's conjuncts their meaning. */
    Fingerprint scope(ConnectorSession session);

    /** Takes apart a filter that {@link #describe} gave. {@code columnIds} takes the expression's symbols. */
    List<Conjunct> conjuncts(
            ConnectorSession session,
            Fingerprint filter,
            Supplier<String> expression,
            Function<String, Fingerprint> columnIds);

    /** The condition that a join puts on a column. */
    Conjunct conjunct(Fingerprint column, Domain domain);

    CompiledFilter compile(ConnectorSession session, List<Conjunct> conjuncts);

    Caller caller(ConnectorSession session, String catalog);

    BlockEncodingSerde blockSerde();

    /** On the coordinator. The result closes the endpoint. */
    Runnable openEndpoint(int port, String catalog, ResultCache cache);
}
