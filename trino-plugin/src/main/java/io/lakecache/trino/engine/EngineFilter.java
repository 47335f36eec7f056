package io.lakecache.trino.engine;

import io.lakecache.key.Fingerprint;
import io.trino.spi.connector.ColumnHandle;
import java.util.List;

/**
 * A deterministic filter that the engine applies directly above a scan.
 *
 * @param stable whether it calls only Trino's own functions, whose meaning goes with Trino's version
 * @param expression the engine's serialised form
 * @param symbols the expression's names for {@code columns}
 */
public record EngineFilter(
        Fingerprint id, boolean stable, String expression, List<String> symbols, List<ColumnHandle> columns) {}
