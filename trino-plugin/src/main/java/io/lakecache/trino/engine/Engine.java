package io.lakecache.trino.engine;

import io.lakecache.key.Fingerprint;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Trino's own filters and block encodings. */
public interface Engine {
    /**
     * Takes from a scan's constraint the conjuncts that can be cached.
     *
     * @param columnIds identifies a column's values; empty for a column that is never cached
     */
    Optional<EngineFilter> describe(
            ConnectorSession session, Constraint constraint, Function<ColumnHandle, Optional<Fingerprint>> columnIds);

    /** Compiles a filter over pages whose channels are {@code symbols}. */
    CompiledFilter compile(ConnectorSession session, String expression, List<String> symbols);

    Caller caller(ConnectorSession session, String catalog);

    BlockEncodingSerde blockSerde();
}
