package io.lakecache.trino;

import static io.airlift.configuration.ConfigBinder.configBinder;

import com.google.common.collect.Maps;
import com.google.inject.Inject;
import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.Scopes;
import io.airlift.bootstrap.LifeCycleManager;
import io.lakecache.NodeCache;
import io.lakecache.result.ResultSettings;
import io.lakecache.state.StateFiles;
import io.lakecache.store.SharedTier;
import io.lakecache.trino.config.LakecacheConfig;
import io.lakecache.trino.config.ResultConfig;
import io.lakecache.trino.config.SessionSwitches;
import io.lakecache.trino.config.WarmupConfig;
import io.lakecache.trino.engine.EngineLoader;
import io.lakecache.trino.files.CatalogFiles;
import io.lakecache.trino.files.StorageRights;
import io.lakecache.trino.results.CatalogReading;
import io.lakecache.trino.scan.ScanServices;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TableFormat;
import io.lakecache.trino.scan.WarmupScans;
import io.lakecache.trino.warmup.TrinoWarmups;
import io.lakecache.warmup.WarmupSettings;
import io.trino.filesystem.cache.TrinoFileSystemCache;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import jakarta.annotation.PreDestroy;
import java.util.Map;

/** Starts our half of a catalog from the {@code lakecache.} properties, and the stock connector from the rest. */
final class CatalogBootstrap {
    private CatalogBootstrap() {}

    static Connector start(
            String catalogName, Map<String, String> properties, ConnectorContext context, TableFormat format) {
        Map<String, String> ours = Maps.filterKeys(properties, key -> key.startsWith(LakecacheConfig.PREFIX));
        Map<String, String> stockProperties = Map.copyOf(Maps.filterKeys(properties, key -> !ours.containsKey(key)));
        Injector injector = VersionedConnector.bootstrap(catalogName, binder -> {
                    configBinder(binder).bindConfig(LakecacheConfig.class);
                    configBinder(binder).bindConfig(WarmupConfig.class);
                    configBinder(binder).bindConfig(ResultConfig.class);
                    binder.bind(Lease.class).in(Scopes.SINGLETON);
                })
                .doNotInitializeLogging()
                .setRequiredConfigurationProperties(ours)
                .initialize();
        LifeCycleManager lifeCycle = injector.getInstance(LifeCycleManager.class);
        try {
            LakecacheConfig config = injector.getInstance(LakecacheConfig.class);
            WarmupConfig warmupConfig = injector.getInstance(WarmupConfig.class);
            WarmupSettings warmupSettings = warmupConfig.toSettings();
            Lease lease = injector.getInstance(Lease.class);
            NodeCache cache = lease.cache;
            cache.register(catalogName);
            CatalogFiles files = new CatalogFiles(
                    cache, StorageRights.of(stockProperties), config.isBlockCacheEnabled(), format.hasImmutableFiles());
            ScanServices services = new ScanServices(
                    catalogName,
                    cache,
                    config.toAdmission(),
                    EngineLoader.load(context),
                    context.getNodeManager(),
                    VersionedConnector.currentNode(context),
                    new WarmupScans(),
                    hasBlockCache(stockProperties));
            lease.openEndpoint(injector.getInstance(ResultConfig.class), catalogName, services);
            StockConnector stock = format.start(
                    catalogName,
                    stockProperties,
                    VersionedConnector.stockContext(context),
                    new TableFormat.Hooks(
                            fileCacheModule(stockProperties, files),
                            files,
                            services.engine().blockSerde()));
            TrinoWarmups warmups = new TrinoWarmups(catalogName, warmupConfig, warmupSettings, stock, services);
            lease.share(config.getSharedLocation(), warmups);
            return new CachingConnector(
                    stock,
                    services,
                    warmups,
                    SessionSwitches.properties(config),
                    CatalogReading.of(stockProperties, stock.connector()),
                    lifeCycle::stop);
        } catch (RuntimeException e) {
            lifeCycle.stop();
            throw e;
        }
    }

    /** A catalog that turns on Trino's own file system cache keeps it in place of our block cache. */
    private static boolean hasBlockCache(Map<String, String> stockProperties) {
        return !Boolean.parseBoolean(stockProperties.get("fs.cache.enabled"));
    }

    private static Module fileCacheModule(Map<String, String> stockProperties, CatalogFiles files) {
        return binder -> {
            if (hasBlockCache(stockProperties)) {
                binder.bind(TrinoFileSystemCache.class).toInstance(files);
            }
        };
    }

    /** Holds the node's cache, its shared tier and the endpoint open for as long as the catalog lives. */
    public static final class Lease {
        private final NodeCache cache;
        private Runnable closeEndpoint = () -> {};
        private Runnable stopSharing = () -> {};

        @Inject
        public Lease(LakecacheConfig config) {
            cache = NodeCache.acquire(config.toNodeSettings());
        }

        void openEndpoint(ResultConfig config, String catalog, ScanServices services) {
            ResultSettings limits = config.toSettings();
            if (config.getPort().isPresent() && services.self().isCoordinator()) {
                cache.results().configure(_ -> limits);
                closeEndpoint = services.engine().openEndpoint(config.getPort().get(), catalog, cache.results());
            }
        }

        void share(String location, TrinoWarmups catalog) {
            if (!location.isBlank()) {
                stopSharing = cache.shared()
                        .attach(
                                StateFiles.at(location, remote -> catalog.openRemote(SharedTier.LOCATION, remote)),
                                "trino-" + Formats.TRINO_VERSION);
            }
        }

        @PreDestroy
        public void release() {
            closeEndpoint.run();
            stopSharing.run();
            cache.close();
        }
    }
}
