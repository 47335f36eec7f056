package io.lakecache.trino.hive;

import com.google.inject.Module;
import io.trino.plugin.hive.HiveConnectorFactory;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Creates the stock Hive connector. */
final class HiveConnectors {
    private HiveConnectors() {}

    static Connector create(
            String catalogName, Map<String, String> properties, ConnectorContext context, Module module) {
        // A scan's first splits are smaller, and which files get them varies, so that their ranges would never repeat.
        Map<String, String> all = new HashMap<>(properties);
        all.putIfAbsent("hive.max-initial-splits", "0");
        return HiveConnectorFactory.createConnector(
                catalogName, all, context, module, Optional.empty(), Optional.empty());
    }
}
