package io.lakecache.trino.scan;

import io.lakecache.fetch.FileLabels;
import io.lakecache.fetch.Warming;
import io.lakecache.trino.engine.EngineFilter;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** On the coordinator: the warm-ups whose queries are running, by the trace token that each query carries. */
public final class WarmupScans {
    private final Map<String, Scan> byToken = new ConcurrentHashMap<>();

    /** The scan of {@code table} in a warm-up's query gives few rows or none. Any other, such as a row filter's, is ordinary. */
    public record Scan(SchemaTableName table, Warming warming, FileLabels files, Optional<Replay> replay) {}

    /** An earlier query's scan, to stand in for the warm-up query's own. */
    public record Replay(EngineFilter filter, TupleDomain<ColumnHandle> predicate, List<ColumnHandle> columns) {}

    /** {@code query} must run under the warm-up's id as its trace token. */
    public <T> T during(Scan scan, Supplier<T> query) {
        byToken.put(scan.warming().id(), scan);
        try {
            return query.get();
        } finally {
            byToken.remove(scan.warming().id());
        }
    }

    Optional<Scan> find(ConnectorSession session, SchemaTableName table) {
        return session.getTraceToken()
                .map(byToken::get)
                .filter(scan -> scan.table().equals(table));
    }
}
