package io.lakecache.testing.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The catalog files of one Trino node. */
final class TrinoCatalogs {
    private TrinoCatalogs() {}

    /** {@code lakeSettings} are added to the Lakecache catalogs. */
    static void write(Path directory, Path cache, Storage storage, Map<String, String> lakeSettings)
            throws IOException {
        Map<String, String> iceberg = Map.ofEntries(
                Map.entry("iceberg.catalog.type", "jdbc"),
                Map.entry("iceberg.jdbc-catalog.catalog-name", "lake"),
                Map.entry("iceberg.jdbc-catalog.driver-class", "org.h2.Driver"),
                Map.entry("iceberg.jdbc-catalog.connection-url", storage.catalogUrl()),
                Map.entry("iceberg.jdbc-catalog.connection-user", Storage.CREDENTIAL),
                Map.entry("iceberg.jdbc-catalog.connection-password", Storage.CREDENTIAL),
                Map.entry("iceberg.jdbc-catalog.default-warehouse-dir", Storage.WAREHOUSE),
                Map.entry("iceberg.register-table-procedure.enabled", "true"),
                Map.entry("iceberg.add-files-procedure.enabled", "true"),
                Map.entry("fs.s3.enabled", "true"),
                Map.entry("s3.endpoint", storage.endpoint()),
                Map.entry("s3.region", Storage.REGION),
                Map.entry("s3.path-style-access", "true"),
                Map.entry("s3.aws-access-key", Storage.CREDENTIAL),
                Map.entry("s3.aws-secret-key", Storage.CREDENTIAL));

        Map<String, String> lake = new HashMap<>(iceberg);
        lake.put("connector.name", "lakecache_iceberg");
        lake.put("lakecache.directories", cache.resolve("lakecache").toString());
        lake.putAll(lakeSettings);
        Directories.writeProperties(directory.resolve("lake.properties"), lake);

        Map<String, String> stock = new HashMap<>(iceberg);
        stock.put("connector.name", "iceberg");
        stock.put("fs.cache.enabled", "true");
        stock.put(
                "fs.cache.directories",
                Files.createDirectories(cache.resolve("stock")).toString());
        stock.put("fs.cache.max-sizes", "10GB");
        Directories.writeProperties(directory.resolve("stock.properties"), stock);

        Directories.writeProperties(
                directory.resolve("tpch.properties"),
                Map.of("connector.name", "tpch", "tpch.column-naming", "STANDARD"));
        Directories.writeProperties(directory.resolve("tpcds.properties"), Map.of("connector.name", "tpcds"));
    }
}
