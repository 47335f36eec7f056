package io.lakecache.trino.scan;

import io.lakecache.key.Fingerprint;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Identifies all the rows of a data table, for the key of a result. Throws {@link UncacheableException} where it cannot. */
public interface TableContents {
    /** What the handle fixes, before anything is pushed into it. */
    Fingerprint pinned(ConnectorTableHandle table);

    /** Whether the table has keys of its own. */
    default boolean isEncrypted(ConnectorTableHandle table) {
        return false;
    }

    /** {@code listings} gives, for a table's name, a guard to tell of the files found so far. */
    Current current(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            ConnectorTableHandle table,
            Function<String, IntConsumer> listings);

    /** {@code listing} is what the handle does not fix. */
    record Current(Fingerprint listing, Supplier<Instant> lastWrite) {
        public static Current pinned(Supplier<Instant> lastWrite) {
            return new Current(new Fingerprint(0, 0), lastWrite);
        }
    }
}
