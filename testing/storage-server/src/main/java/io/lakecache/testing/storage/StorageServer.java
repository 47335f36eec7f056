package io.lakecache.testing.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import java.io.OutputStream;
import java.io.Reader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.derby.drda.NetworkServerControl;
import org.gaul.s3proxy.BlobStores;
import org.gaul.s3proxy.S3Proxy;
import org.gaul.s3proxy.blobstore.BlobStore;
import org.gaul.s3proxy.middleware.Middlewares;
import org.h2.tools.Server;
import software.amazon.awssdk.services.s3.model.CreateBucketRequest;

/** Serves S3, the catalogs' databases, and the count of bytes sent, all on loopback. */
public final class StorageServer {
    private StorageServer() {}

    /** Takes the path of a properties file that holds s3proxy's settings and the {@code sandbox.*} ones. */
    public static void main(String[] args) throws Exception {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of(args[0]))) {
            properties.load(reader);
        }
        startCatalog(required(properties, "sandbox.catalog.directory"), required(properties, "sandbox.catalog.port"));

        startMetastoreDatabase(
                required(properties, "sandbox.catalog.directory"), required(properties, "sandbox.metastore.port"));

        boolean inMemory = Boolean.parseBoolean(required(properties, "sandbox.in-memory"));
        BlobStore files = BlobStores.create(inMemory ? "transient-nio2" : "filesystem-nio2", properties);
        if (inMemory) {
            files.createContainer(CreateBucketRequest.builder().bucket("lake").build());
        }
        FaultyBlobStore faults = new FaultyBlobStore(Middlewares.wrap(files, properties, nested -> files));
        CountingBlobStore store = new CountingBlobStore(faults);
        S3Proxy.Builder.fromProperties(properties).blobStore(store).build().start();

        // Started last: an answer here tells the sandbox that everything is up.
        int port = Integer.parseInt(required(properties, "sandbox.counter.port"));
        HttpServer counter = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        counter.createContext("/", exchange -> {
            // A query is the share of the requests that are to fail from now on.
            String share = exchange.getRequestURI().getQuery();
            byte[] body = Long.toString(share == null ? store.bytesSent() : faults.fail(Double.parseDouble(share)))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(body);
            }
        });
        counter.start();
    }

    private static void startCatalog(String directory, String port) throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        String url =
                "jdbc:h2:" + Path.of(directory, "iceberg") + ";DATABASE_TO_LOWER=TRUE;WRITE_DELAY=0;DB_CLOSE_DELAY=-1";
        // Trino expects the tables of Iceberg's JDBC catalog to exist.
        try (Connection connection = DriverManager.getConnection(url, "sandbox", "sandbox");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE IF NOT EXISTS iceberg_tables (
                        catalog_name VARCHAR, table_namespace VARCHAR, table_name VARCHAR,
                        metadata_location VARCHAR, previous_metadata_location VARCHAR, iceberg_type VARCHAR,
                        PRIMARY KEY (catalog_name, table_namespace, table_name));
                    CREATE TABLE IF NOT EXISTS iceberg_namespace_properties (
                        catalog_name VARCHAR, namespace VARCHAR, property_key VARCHAR, property_value VARCHAR,
                        PRIMARY KEY (catalog_name, namespace, property_key))
                    """);
        }
        Server.createTcpServer("-tcpPort", port, "-baseDir", directory).start();
    }

    /** Each Spark application embeds a Hive metastore, which creates its tables here and does not work with H2. */
    private static void startMetastoreDatabase(String directory, String port) throws Exception {
        System.setProperty("derby.system.home", directory);
        new NetworkServerControl(InetAddress.getLoopbackAddress(), Integer.parseInt(port)).start(null);
    }

    private static String required(Properties properties, String key) {
        return requireNonNull(properties.getProperty(key), key);
    }
}
