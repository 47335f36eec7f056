package io.lakecache.trino.results;

import io.lakecache.result.ResultCache;
import io.lakecache.result.ResultSettings;
import io.lakecache.result.UncacheableException;
import io.lakecache.trino.config.SessionSwitches;
import io.lakecache.trino.scan.ScanPolicy;
import io.lakecache.trino.scan.StockConnector;
import io.lakecache.trino.scan.TableContents;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import java.time.Duration;

/**
 * The versions of one catalog's tables. The endpoint may belong to another plugin, with its own copy of our classes, so it
 * calls these methods by name, and they take and give only Trino's types and the JDK's.
 */
public record ResultInputs(StockConnector stock, ScanPolicy policy, CatalogReading reading, ResultCache cache) {
    /** What the handle itself fixes of a table's rows. It can still be asked when the query has ended. */
    public String pinned(ConnectorSession session, ConnectorTableHandle table) {
        SchemaTableName name =
                stock.name(table).orElseThrow(() -> new UncacheableException("it reads a source without a version"));
        if (!SessionSwitches.isResultCacheEnabled(session)) {
            throw new UncacheableException("the session has switched the result cache off");
        }
        if (!policy.allows(name)) {
            throw new UncacheableException("a cache rule denies " + name);
        }
        return reading.id() + " " + stock.contents().pinned(table);
    }

    public boolean isDecrypted(ConnectorTableHandle table) {
        return reading.decrypts() || stock.contents().isEncrypted(table);
    }

    /** The rest, as it is now. */
    public String current(
            ConnectorSession session,
            ConnectorTransactionHandle transaction,
            ConnectorTableHandle table,
            Duration minAge) {
        TableContents.Current now = stock.contents().current(session, transaction, table, cache::listingGuard);
        ResultSettings.checkAge(minAge, now.lastWrite());
        return now.listing().toString();
    }
}
