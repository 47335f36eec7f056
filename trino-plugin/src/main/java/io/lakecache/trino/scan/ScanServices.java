package io.lakecache.trino.scan;

import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.trino.engine.Engine;
import io.trino.spi.Node;
import io.trino.spi.NodeManager;

/**
 * What the scans of one catalog work with.
 *
 * @param hasBlockCache false if the catalog keeps Trino's own file system cache
 */
public record ScanServices(
        NodeCache cache,
        Admission admission,
        Engine engine,
        NodeManager nodes,
        Node self,
        WarmupScans warmups,
        boolean hasBlockCache) {}
