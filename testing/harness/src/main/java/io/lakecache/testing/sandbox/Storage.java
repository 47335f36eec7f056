package io.lakecache.testing.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The S3 server and the catalogs' databases. */
public final class Storage {
    static final String CREDENTIAL = "sandbox";
    static final String REGION = "us-east-1";
    static final String WAREHOUSE = "s3://lake/iceberg";

    private final Layout layout;
    private final Ports ports;
    private final Daemon daemon;
    private boolean inMemory;

    Storage(Layout layout) {
        this.layout = layout;
        this.ports = new Ports(layout);
        this.daemon = new Daemon(layout.home().resolve("storage"));
    }

    /** Before the start. Only s3proxy's store in memory takes customers' encryption keys. */
    public void keepInMemory() {
        inMemory = true;
    }

    void start() throws IOException, InterruptedException {
        Files.createDirectories(layout.objects().resolve("lake"));
        Path settings = daemon.directory().resolve("storage.properties");
        Map<String, String> properties = new HashMap<>(Map.of(
                "s3proxy.endpoint",
                "http://127.0.0.1:" + ports.claim("s3"),
                "s3proxy.authorization",
                "aws-v2-or-v4",
                "s3proxy.identity",
                CREDENTIAL,
                "s3proxy.credential",
                CREDENTIAL,
                "s3proxy.ignore-unknown-headers",
                "true",
                "s3proxy.latency-blobstore.get.latency",
                "30",
                "jclouds.filesystem.basedir",
                layout.objects().toString(),
                "sandbox.catalog.directory",
                layout.home().resolve("catalog").toString(),
                "sandbox.catalog.port",
                Integer.toString(ports.claim("catalog")),
                "sandbox.counter.port",
                Integer.toString(ports.claim("counter"))));
        properties.put("sandbox.metastore.port", Integer.toString(ports.claim("metastore")));
        properties.put("sandbox.in-memory", Boolean.toString(inMemory));
        Directories.writeProperties(settings, properties);
        daemon.start(
                layout.classpath("storage-server"),
                List.of(
                        "-Xmx1g",
                        "-XX:+UseSerialGC",
                        "-Dsun.net.httpserver.nodelay=true",
                        "io.lakecache.testing.storage.StorageServer",
                        settings.toString()));
        daemon.await(this::answers);
    }

    boolean isRunning() throws IOException {
        return daemon.isRunning();
    }

    void stop() throws IOException, InterruptedException {
        daemon.stop();
    }

    String endpoint() {
        return "http://127.0.0.1:" + ports.get("s3");
    }

    String metastoreUrl() {
        return "jdbc:derby://127.0.0.1:" + ports.get("metastore") + "/metastore;create=true";
    }

    String catalogUrl() {
        return "jdbc:h2:tcp://127.0.0.1:" + ports.get("catalog") + "/iceberg";
    }

    /** The object bytes that the S3 server has sent since it started. */
    public long bytesSent() {
        return ask("");
    }

    /** Lets a share of the GETs fail, break off or stall from now on. Returns how many have so far. */
    public long failRequests(double share) {
        return ask("?" + share);
    }

    private long ask(String query) {
        URI counter = URI.create("http://127.0.0.1:" + ports.get("counter") + "/" + query);
        try (InputStream in = counter.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return Long.parseLong(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new SandboxException("The sandbox is not running: run testing/sandbox start", e);
        }
    }

    void requireRunning() {
        bytesSent();
    }

    private boolean answers() {
        try {
            return bytesSent() >= 0;
        } catch (SandboxException _) {
            return false;
        }
    }
}
