package io.lakecache.trino.scan;

import com.google.common.collect.Maps;
import io.lakecache.key.Fingerprint;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The catalog and session properties that can change which rows or values a Hive or Delta Lake reader gives. */
public final class ReaderSettings {
    private static final Pattern CATALOG =
            Pattern.compile("(hive|delta)\\.(?!metastore|max-|file-status).*|(parquet|orc|pme)\\..*");
    private static final Pattern SESSION =
            Pattern.compile("(orc|parquet)_(?!.*writer).*|timestamp_precision|validate_bucketing");

    private final Map<String, String> catalog;
    private final List<PropertyMetadata<?>> session;

    public ReaderSettings(Map<String, String> catalogProperties, Connector stock) {
        catalog = Map.copyOf(Maps.filterKeys(catalogProperties, CATALOG.asMatchPredicate()::test));
        session = stock.getSessionProperties().stream()
                .filter(property -> SESSION.matcher(property.getName()).matches())
                .toList();
    }

    /** Whether the Parquet reader may decrypt. */
    public boolean decrypts() {
        return catalog.keySet().stream().anyMatch(key -> key.startsWith("pme."));
    }

    public Fingerprint catalogId() {
        return ofCatalog().build();
    }

    public Fingerprint id(ConnectorSession values) {
        Fingerprint.Builder id = ofCatalog();
        session.forEach(
                property -> id.add(String.valueOf(values.getProperty(property.getName(), property.getJavaType()))));
        return id.build();
    }

    /** The JVM's zone is the default of the readers' own. */
    private Fingerprint.Builder ofCatalog() {
        return Fingerprint.of("reader settings")
                .add(catalog)
                .add(ZoneId.systemDefault().getId());
    }
}
