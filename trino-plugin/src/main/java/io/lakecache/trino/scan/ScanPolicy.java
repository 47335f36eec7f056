package io.lakecache.trino.scan;

import io.lakecache.config.KeyIndex;
import io.lakecache.key.Fingerprint;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.util.Optional;
import java.util.function.Supplier;

/** What a scan asks, and tells, the coordinator's warm-up service. */
public interface ScanPolicy {
    boolean allows(SchemaTableName table);

    Optional<KeyIndex> keyIndex(SchemaTableName table);

    /** {@code scan} is called if the filter turns out to be hot. */
    void noteFilter(
            ConnectorSession session,
            SchemaTableName table,
            StockConnector.TableColumns columns,
            Fingerprint filter,
            Supplier<WarmupScans.Replay> scan);
}
