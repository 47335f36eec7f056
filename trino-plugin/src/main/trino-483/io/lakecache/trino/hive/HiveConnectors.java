package io.lakecache.trino.hive;

import com.google.inject.Module;
import io.trino.plugin.hive.HiveConnectorFactory;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import java.util.Map;
import java.util.Optional;

/** Creates the stock Hive connector. */
final class HiveConnectors {
    private HiveConnectors() {}

    static Connector create(
            String catalogName, Map<String, String> properties, ConnectorContext context, Module module) {
        return HiveConnectorFactory.createConnector(
                catalogName, properties, context, () -> module, Optional.empty(), false, Optional.empty());
    }
}
