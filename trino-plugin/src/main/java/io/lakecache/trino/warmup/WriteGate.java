package io.lakecache.trino.warmup;

import com.google.common.reflect.Reflection;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.lakecache.health.HealthSettings;
import io.lakecache.health.StoredFile;
import io.lakecache.health.Throttle;
import io.lakecache.sql.StatementException;
import io.lakecache.trino.scan.Proxies;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TablePartitions;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Delays or refuses the commits of one transaction, by the health that their partitions had when the write began. */
final class WriteGate {
    private static final JsonCodec<Map<String, Object>> FRAGMENTS = JsonCodec.mapJsonCodec(String.class, Object.class);

    private final String catalog;
    private final StockConnector stock;
    private final HealthSettings settings;

    /** A transaction runs one write at a time. */
    private volatile @Nullable Write write;

    private record Write(TablePartitions partitions, Map<StoredFile.Partition, Throttle> throttles) {}

    WriteGate(String catalog, StockConnector stock, HealthSettings settings) {
        this.catalog = catalog;
        this.stock = stock;
        this.settings = settings;
    }

    ConnectorMetadata guard(ConnectorMetadata metadata) {
        return Reflection.newProxy(ConnectorMetadata.class, (_, method, arguments) -> {
            switch (method.getName()) {
                case "beginInsert", "beginMerge" ->
                    begin((ConnectorSession) arguments[0], (ConnectorTableHandle) arguments[1]);
                case "finishInsert", "finishMerge" -> finish((Collection<?>) arguments[3]);
                default -> {}
            }
            return Proxies.forward(metadata, method, arguments);
        });
    }

    private void begin(ConnectorSession session, ConnectorTableHandle table) {
        write = stock.name(table)
                .map(name -> new Write(
                        stock.partitions(table),
                        Throttle.of(catalog + "." + name, new StockTables(stock, session).storedFiles(name), settings)))
                .orElse(null);
    }

    private void finish(Collection<?> fragments) {
        Write ending = write;
        if (ending == null || ending.throttles().isEmpty()) {
            return;
        }
        Set<String> written = fragments.stream()
                .flatMap(fragment ->
                        ending.partitions().written(FRAGMENTS.fromJson(((Slice) fragment).getBytes())).stream())
                .collect(Collectors.toSet());
        try {
            for (Map.Entry<StoredFile.Partition, Throttle> throttled :
                    ending.throttles().entrySet()) {
                if (written.contains(throttled.getKey().name())) {
                    throttled.getValue().enforce();
                }
            }
        } catch (StatementException e) {
            throw new TrinoException(StandardErrorCode.QUERY_REJECTED, e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrinoException(StandardErrorCode.USER_CANCELED, "The write was cancelled", e);
        }
    }
}
