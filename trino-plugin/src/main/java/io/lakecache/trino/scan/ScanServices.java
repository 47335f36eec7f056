package io.lakecache.trino.scan;

import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.trino.engine.Engine;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.SchemaTableName;

/**
 * What the scans of one catalog work with.
 *
 * @param hasBlockCache false if the catalog keeps Trino's own file system cache
 */
public record ScanServices(
        String catalog,
        NodeCache cache,
        Admission admission,
        Engine engine,
        NodeManager nodes,
        Node self,
        WarmupScans warmups,
        boolean hasBlockCache) {
    void noteTable(int folder, SchemaTableName table) {
        cache.tableNames().note(folder, catalog + "." + table);
    }
}
