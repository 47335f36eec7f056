package io.lakecache.trino.scan;

import static java.util.Objects.requireNonNull;

import com.google.inject.Injector;
import com.google.inject.Module;
import com.google.inject.Provider;
import io.lakecache.trino.files.CatalogFiles;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** A table format whose stock connector we wrap. */
public interface TableFormat {
    StockConnector start(String catalogName, Map<String, String> properties, ConnectorContext context, Hooks hooks);

    /** Whether a UUID in a file's name proves that it is written once. */
    default boolean hasImmutableFiles() {
        return true;
    }

    /** What a format gets from us. */
    record Hooks(Module fileCache, CatalogFiles files, BlockEncodingSerde blockSerde) {
        /** {@code factory} must add the module that it is given to the stock connector's own. */
        public Started start(Function<Module, Connector> factory) {
            AtomicReference<Provider<Injector>> injector = new AtomicReference<>();
            Connector connector = factory.apply(binder -> {
                binder.install(fileCache);
                injector.set(binder.getProvider(Injector.class));
            });
            return new Started(connector, requireNonNull(injector.get()).get());
        }
    }

    /** A stock connector, and its parts. */
    record Started(Connector connector, Injector parts) {}
}
