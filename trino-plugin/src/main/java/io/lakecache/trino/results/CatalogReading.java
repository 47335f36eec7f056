package io.lakecache.trino.results;

import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.trino.files.StorageRights;
import io.lakecache.trino.scan.ReaderSettings;
import io.trino.spi.connector.Connector;
import java.util.Map;

/**
 * How a catalog reads its tables. A shared result may be found by a catalog that reads them otherwise.
 *
 * @param decrypts whether the catalog's own keys may decrypt what it reads
 */
public record CatalogReading(Fingerprint id, boolean decrypts) {
    public static CatalogReading of(Map<String, String> stockProperties, Connector stock) {
        ReaderSettings readers = new ReaderSettings(stockProperties, stock);
        StorageScope storage = StorageRights.of(stockProperties).scope();
        return new CatalogReading(
                Fingerprint.of("catalog")
                        .add(readers.catalogId())
                        .add(storage.id())
                        .build(),
                storage.confidential() || readers.decrypts());
    }
}
