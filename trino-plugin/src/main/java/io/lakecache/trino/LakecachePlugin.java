package io.lakecache.trino;

import io.lakecache.trino.iceberg.IcebergFormat;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;

/** Offers a caching connector for the stock connector in whose directory the jar lies. */
public final class LakecachePlugin implements Plugin {
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        if (LakecachePlugin.class.getResource("/io/trino/plugin/iceberg/IcebergPlugin.class") == null) {
            throw new IllegalStateException(
                    "The Lakecache jar must be in the directory of Trino's Iceberg plugin, plugin/iceberg");
        }
        return List.of(new LakecacheConnectorFactory("lakecache_iceberg", () -> new IcebergFormat()));
    }
}
