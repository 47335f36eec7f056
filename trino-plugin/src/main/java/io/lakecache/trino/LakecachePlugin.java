package io.lakecache.trino;

import io.lakecache.trino.hive.HiveFormat;
import io.lakecache.trino.iceberg.IcebergFormat;
import io.lakecache.trino.scan.TableFormat;
import io.trino.spi.Plugin;
import io.trino.spi.connector.ConnectorFactory;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Offers a caching connector for the stock connector in whose directory the jar lies. */
public final class LakecachePlugin implements Plugin {
    private final Set<String> stockPlugins;

    public LakecachePlugin() {
        this(ServiceLoader.load(Plugin.class, LakecachePlugin.class.getClassLoader()).stream()
                .map(plugin -> plugin.type().getSimpleName())
                .toArray(String[]::new));
    }

    /** Takes the simple names of the stock plugins' classes. */
    LakecachePlugin(String... stockPlugins) {
        this.stockPlugins = Set.of(stockPlugins);
    }

    /** The lambdas keep each format's classes from being loaded beside another's. */
    @Override
    public Iterable<ConnectorFactory> getConnectorFactories() {
        List<ConnectorFactory> factories = Stream.of(
                        factory("IcebergPlugin", "lakecache_iceberg", () -> new IcebergFormat()),
                        factory("HivePlugin", "lakecache_hive", () -> new HiveFormat()),
                        factory("DeltaLakePlugin", "lakecache_delta_lake", () -> Formats.deltaLake()))
                .flatMap(Optional::stream)
                .toList();
        if (factories.isEmpty()) {
            throw new IllegalStateException(
                    "The Lakecache jar must be in the directory of a stock plugin: plugin/iceberg, plugin/hive or plugin/delta-lake");
        }
        return factories;
    }

    private Optional<ConnectorFactory> factory(String stockPlugin, String name, Supplier<TableFormat> format) {
        return stockPlugins.contains(stockPlugin)
                ? Optional.of(new LakecacheConnectorFactory(name, format))
                : Optional.empty();
    }
}
