package io.lakecache.trino.scan;

import io.lakecache.scan.RangeRead;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import java.util.function.Supplier;

/** How the caches want a split read, and the reader that does it. */
record PlannedRead(RangeRead<Block, Block> read, Supplier<ConnectorPageSource> reader) {}
