package io.lakecache.trino;

import io.lakecache.trino.scan.TableFormat;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Checks Trino's version before any class that depends on it is loaded. */
final class LakecacheConnectorFactory implements ConnectorFactory {
    private static final List<String> BUILT_VERSIONS = List.of("476", "483");

    private final String name;
    private final Supplier<TableFormat> format;

    LakecacheConnectorFactory(String name, Supplier<TableFormat> format) {
        this.name = name;
        this.format = format;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context) {
        String server = context.getSpiVersion();
        if (!server.equals(Formats.TRINO_VERSION)) {
            throw new IllegalStateException(
                    "Cannot create catalog %s: this Lakecache jar is for Trino %s, and the server is Trino %s. %s"
                            .formatted(
                                    catalogName,
                                    Formats.TRINO_VERSION,
                                    server,
                                    BUILT_VERSIONS.contains(server)
                                            ? "Use lakecache-trino-" + server + ".jar"
                                            : "There are jars for Trino " + String.join(" and ", BUILT_VERSIONS)));
        }
        return CatalogBootstrap.start(catalogName, config, context, format.get());
    }
}
