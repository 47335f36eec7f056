package io.lakecache.testing.sandbox;

import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sql.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/**
 * The catalog files of one Trino node.
 *
 * @param lakeSettings are added to the Lakecache catalogs
 */
record TrinoCatalogs(
        Path directory,
        Path cache,
        Storage storage,
        TrinoVersion version,
        boolean lakecache,
        Map<String, String> lakeSettings,
        int endpointPort) {
    void write() throws IOException {
        pair(
                "",
                "iceberg",
                Map.of(
                        "iceberg.catalog.type", "jdbc",
                        "iceberg.jdbc-catalog.catalog-name", "lake",
                        "iceberg.jdbc-catalog.driver-class", "org.h2.Driver",
                        "iceberg.jdbc-catalog.connection-url", storage.catalogUrl(),
                        "iceberg.jdbc-catalog.connection-user", Storage.CREDENTIAL,
                        "iceberg.jdbc-catalog.connection-password", Storage.CREDENTIAL,
                        "iceberg.jdbc-catalog.default-warehouse-dir", Storage.WAREHOUSE,
                        "iceberg.register-table-procedure.enabled", "true",
                        "iceberg.add-files-procedure.enabled", "true"));
        pair(
                "_hive",
                "hive",
                Map.of(
                        "hive.metastore", "file",
                        "hive.metastore.catalog.dir", "s3://lake/hive",
                        "hive.metastore.disable-location-checks", "true",
                        "hive.metastore.version-compatibility", "UNSAFE_ASSUME_COMPATIBILITY",
                        "hive.non-managed-table-writes-enabled", "true"));
        if (version == TrinoVersion.V476) {
            pair(
                    "_delta",
                    "delta_lake",
                    Map.of(
                            "hive.metastore", "file",
                            "hive.metastore.catalog.dir", "s3://lake/delta",
                            "hive.metastore.disable-location-checks", "true",
                            "delta.enable-non-concurrent-writes", "true",
                            "delta.register-table-procedure.enabled", "true"));
        }
        Directories.writeProperties(
                directory.resolve("tpch.properties"),
                Map.of("connector.name", "tpch", "tpch.column-naming", "STANDARD"));
        Directories.writeProperties(directory.resolve("tpcds.properties"), Map.of("connector.name", "tpcds"));
    }

    /** The statement that makes a catalog like the one in this file. */
    static String copy(Path model, String name, Map<String, String> extra) throws IOException {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(model)) {
            properties.load(in);
        }
        properties.remove("lakecache.endpoint.port");
        properties.computeIfPresent("lakecache.directories", (_, directory) -> directory + "-" + name);
        properties.putAll(extra);
        Object connector = properties.remove("connector.name");
        return properties.entrySet().stream()
                .map(property -> "\"%s\" = %s"
                        .formatted(
                                property.getKey(),
                                Dialect.TRINO.literal(property.getValue().toString())))
                .collect(joining(", ", "CREATE CATALOG %s USING %s WITH (".formatted(name, connector), ")"));
    }

    /** A Lakecache catalog, and a stock one with Trino's file system cache over the same tables. */
    private void pair(String suffix, String connector, Map<String, String> tables) throws IOException {
        Map<String, String> shared = new HashMap<>(tables);
        shared.putAll(Map.of(
                version == TrinoVersion.V476 ? "fs.native-s3.enabled" : "fs.s3.enabled",
                "true",
                "s3.endpoint",
                storage.endpoint(),
                "s3.region",
                Storage.REGION,
                "s3.path-style-access",
                "true",
                "s3.aws-access-key",
                Storage.CREDENTIAL,
                "s3.aws-secret-key",
                Storage.CREDENTIAL));

        Map<String, String> lake = new HashMap<>(shared);
        lake.put("connector.name", "lakecache_" + connector);
        lake.put("lakecache.directories", cache.resolve("lakecache" + suffix).toString());
        if (suffix.isEmpty()) {
            lake.put("lakecache.endpoint.port", Integer.toString(endpointPort));
        }
        lake.put("lakecache.key-index.location", "s3://lake/indexes");
        lake.putAll(lakeSettings);
        if (!lakecache) {
            lake.keySet().removeIf(key -> key.startsWith("lakecache."));
            lake.put("connector.name", connector);
        }
        Directories.writeProperties(directory.resolve("lake" + suffix + ".properties"), lake);

        if (suffix.isEmpty()) {
            // Trino refuses to write Iceberg's own properties, or hundreds of partitions at once, unless it is told to.
            Map<String, String> uncached = new HashMap<>(shared);
            uncached.putAll(Map.of(
                    "connector.name",
                    connector,
                    "iceberg.metadata-cache.enabled",
                    "false",
                    "iceberg.max-partitions-per-writer",
                    "500",
                    "iceberg.allowed-extra-properties",
                    "*"));
            Directories.writeProperties(directory.resolve("uncached.properties"), uncached);
        }

        Map<String, String> stock = new HashMap<>(shared);
        stock.putAll(Map.of(
                "connector.name",
                connector,
                "fs.cache.enabled",
                "true",
                "fs.cache.max-sizes",
                "10GB",
                "fs.cache.directories",
                Files.createDirectories(cache.resolve("stock" + suffix)).toString()));
        Directories.writeProperties(directory.resolve("stock" + suffix + ".properties"), stock);
    }
}
