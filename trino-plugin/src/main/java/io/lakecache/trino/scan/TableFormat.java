package io.lakecache.trino.scan;

import com.google.inject.Module;
import io.lakecache.trino.files.CatalogFiles;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ConnectorContext;
import java.util.Map;

/** A table format whose stock connector we wrap. */
public interface TableFormat {
    StockConnector start(String catalogName, Map<String, String> properties, ConnectorContext context, Hooks hooks);

    /** What a format gets from us. {@code fileCache} must be among the stock connector's modules. */
    record Hooks(Module fileCache, CatalogFiles files, BlockEncodingSerde blockSerde) {}
}
