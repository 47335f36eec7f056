package io.lakecache.testing.sandbox;

import io.lakecache.testing.sql.SparkSqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Submits Spark applications over the sandbox's storage, as {@code spark-submit} would. */
public final class SparkApplications {
    private final Layout layout;
    private final Storage storage;

    SparkApplications(Layout layout, Storage storage) {
        this.layout = layout;
        this.storage = storage;
    }

    /** Spark without our jar. */
    public SparkSqlSession stock(Map<String, String> settings) throws IOException {
        return submit("spark-stock", settings);
    }

    public SparkSqlSession lakecache(Map<String, String> settings) throws IOException {
        Map<String, String> all = new HashMap<>(Map.of(
                "spark.jars",
                layout.sparkJar().toUri().toString(),
                "spark.plugins",
                "io.lakecache.spark.LakecachePlugin",
                "spark.lakecache.keyIndex.location",
                "s3a://lake/indexes",
                "spark.lakecache.stateLocation",
                layout.state().toString(),
                "spark.lakecache.directories",
                layout.cache().resolve("spark").toString()));
        all.putAll(settings);
        return submit("spark", all);
    }

    /** For measuring and testing the layers below the result cache. A session can still switch it on. */
    public SparkSqlSession withoutResults(Map<String, String> settings) throws IOException {
        Map<String, String> all = new HashMap<>(Map.of("spark.lakecache.resultCache.enabled", "false"));
        all.putAll(settings);
        return lakecache(all);
    }

    /** The settings of one more Iceberg catalog, in the Hive metastore, whose tables can be encrypted. */
    public Map<String, String> encryptingCatalog(String name) {
        String catalog = "spark.sql.catalog." + name;
        Map<String, String> settings = new HashMap<>(Map.of(
                catalog,
                "org.apache.iceberg.spark.SparkCatalog",
                "spark.hadoop.iceberg.engine.hive.lock-enabled",
                "false"));
        put(settings, catalog + ".", files());
        put(
                settings,
                catalog + ".",
                Map.of(
                        "type",
                        "hive",
                        "warehouse",
                        "s3a://lake/" + name,
                        "encryption.kms-impl",
                        "io.lakecache.testing.spark.ToyKeyService"));
        return settings;
    }

    private SparkSqlSession submit(String name, Map<String, String> extra) throws IOException {
        storage.requireRunning();
        Path directory =
                Files.createTempDirectory(Files.createDirectories(layout.home().resolve("spark")), name + "-");
        Map<String, String> settings = settings(directory);
        settings.putAll(extra);
        Directories.writeProperties(directory.resolve("spark-defaults.conf"), settings);
        Path log4j = Files.writeString(directory.resolve("log4j2.properties"), """
                dest=err
                rootLogger.level=warn
                rootLogger.appenderRef.console.ref=console
                appender.console.type=Console
                appender.console.name=console
                appender.console.target=SYSTEM_ERR
                """);
        List<Path> jars = layout.dependencies("spark-runner");
        ProcessBuilder application = JavaCommand.of(
                layout.sparkJavaHome(),
                directory,
                jars,
                List.of(
                        "@" + layout.root().resolve("testing/spark-runner/jvm.options"),
                        "-XX:MaxRAMPercentage=20",
                        "-XX:InitialRAMPercentage=10",
                        "-XX:ReservedCodeCacheSize=512M",
                        "-Dlog4j2.configurationFile=" + log4j.toUri(),
                        "org.apache.spark.deploy.SparkSubmit",
                        "--properties-file",
                        "spark-defaults.conf",
                        "--class",
                        "io.lakecache.testing.spark.SparkRunner",
                        layout.sparkRunnerJar().toString()));
        application
                .environment()
                .putAll(Map.of(
                        "SPARK_LOCAL_IP",
                        "127.0.0.1",
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "JAVA_HOME",
                        layout.sparkJavaHome().toString()));
        if (settings.getOrDefault("spark.master", "").startsWith("local-cluster")) {
            application
                    .environment()
                    .put(
                            "SPARK_HOME",
                            installation(directory.resolve("home"), jars).toString());
        }
        return new SparkSqlSession(application, directory.resolve("spark.log"));
    }

    /** As much of an installation as a standalone worker needs to launch executors. */
    private static Path installation(Path home, List<Path> jars) throws IOException {
        Directories.link(jars, home.resolve("jars"));
        Files.writeString(home.resolve("RELEASE"), "");
        return home;
    }

    private Map<String, String> settings(Path directory) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "spark.master", "local[*]",
                "spark.driver.host", "127.0.0.1",
                "spark.driver.bindAddress", "127.0.0.1",
                "spark.ui.enabled", "false",
                "spark.executorEnv.AWS_EC2_METADATA_DISABLED", "true",
                "spark.sql.extensions",
                        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,io.delta.sql.DeltaSparkSessionExtension",
                "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
                "spark.sql.catalogImplementation", "hive",
                "spark.sql.warehouse.dir", "s3a://lake/warehouse",
                "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog"));
        // Delta's default of 50 tasks for each read of its log is meant for clusters.
        settings.put("spark.databricks.delta.snapshotPartitions", "2");
        put(
                settings,
                "spark.sql.catalog.lake.",
                Map.ofEntries(
                        Map.entry("type", "jdbc"),
                        Map.entry("uri", storage.catalogUrl()),
                        Map.entry("jdbc.user", Storage.CREDENTIAL),
                        Map.entry("jdbc.password", Storage.CREDENTIAL),
                        Map.entry("jdbc.schema-version", "V1"),
                        Map.entry("warehouse", Storage.WAREHOUSE),
                        // Or Spark would not see Trino's commits.
                        Map.entry("cache-enabled", "false")));
        put(settings, "spark.sql.catalog.lake.", files());
        put(
                settings,
                "spark.hadoop.fs.",
                Map.of(
                        "s3.impl",
                        "org.apache.hadoop.fs.s3a.S3AFileSystem",
                        "s3a.endpoint",
                        storage.endpoint(),
                        "s3a.endpoint.region",
                        Storage.REGION,
                        // Files put straight into the server's directory have no ETag.
                        "s3a.change.detection.version.required",
                        "false",
                        "s3a.path.style.access",
                        "true",
                        "s3a.aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                        "s3a.access.key",
                        Storage.CREDENTIAL,
                        "s3a.secret.key",
                        Storage.CREDENTIAL));
        put(
                settings,
                "spark.hadoop.",
                Map.of(
                        "javax.jdo.option.ConnectionURL",
                        storage.metastoreUrl(),
                        "javax.jdo.option.ConnectionDriverName",
                        "org.apache.derby.jdbc.ClientDriver",
                        "javax.jdo.option.ConnectionUserName",
                        Storage.CREDENTIAL,
                        "javax.jdo.option.ConnectionPassword",
                        Storage.CREDENTIAL,
                        "datanucleus.schema.autoCreateAll",
                        "true",
                        "hive.metastore.schema.verification",
                        "false",
                        "hive.hmshandler.retry.attempts",
                        "1",
                        "hive.exec.scratchdir",
                        directory.resolve("hive").toString()));
        return settings;
    }

    /** How an Iceberg catalog reaches the S3 server. */
    private Map<String, String> files() {
        return Map.of(
                "io-impl",
                "org.apache.iceberg.aws.s3.S3FileIO",
                "s3.endpoint",
                storage.endpoint(),
                "s3.path-style-access",
                "true",
                "s3.access-key-id",
                Storage.CREDENTIAL,
                "s3.secret-access-key",
                Storage.CREDENTIAL,
                "client.region",
                Storage.REGION);
    }

    private static void put(Map<String, String> settings, String prefix, Map<String, String> values) {
        values.forEach((key, value) -> settings.put(prefix + key, value));
    }
}
