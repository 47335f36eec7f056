package io.lakecache.testing.sandbox;

import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import io.lakecache.testing.sql.TrinoSession;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** The local lakehouse: storage, Trino, and sessions on Trino and Spark. */
public final class Sandbox {
    /**
     * How Trino is run.
     *
     * @param lakeSettings properties added to the Lakecache catalogs
     * @param serverSettings properties added to each node's configuration
     * @param lakecache if false, our jar is left out, and the Lakecache catalogs are stock ones
     */
    public record Options(
            TrinoVersion trino,
            int workers,
            Map<String, String> lakeSettings,
            Map<String, String> serverSettings,
            boolean lakecache) {
        public static final Options DEFAULT = new Options(0, Map.of(), Map.of());
        public static final Options STOCK = new Options(TrinoVersion.V483, 0, Map.of(), Map.of(), false);

        public Options(
                TrinoVersion trino, int workers, Map<String, String> lakeSettings, Map<String, String> serverSettings) {
            this(trino, workers, lakeSettings, serverSettings, true);
        }

        public Options(int workers, Map<String, String> lakeSettings, Map<String, String> serverSettings) {
            this(TrinoVersion.V483, workers, lakeSettings, serverSettings);
        }

        public Options {
            lakeSettings = new TreeMap<>(lakeSettings);
            serverSettings = new TreeMap<>(serverSettings);
        }

        boolean isFaultTolerant() {
            return serverSettings.containsKey("retry-policy");
        }
    }

    private final Layout layout;
    private final Storage storage;
    private final TrinoCluster trino;

    public Sandbox(Layout layout) {
        this.layout = layout;
        this.storage = new Storage(layout);
        this.trino = new TrinoCluster(layout, storage);
    }

    public Layout layout() {
        return layout;
    }

    public Storage storage() {
        return storage;
    }

    public String jdbcUrl() {
        return trino.jdbcUrl();
    }

    public void start(Options options) throws IOException, InterruptedException {
        startStorage();
        trino.start(options);
    }

    /** All that Spark needs. */
    public void startStorage() throws IOException, InterruptedException {
        if (!storage.isRunning()) {
            trino.stop();
            Directories.delete(layout.home().resolve("spark"));
            storage.start();
        }
    }

    public SparkApplications spark() {
        return new SparkApplications(layout, storage);
    }

    public void stop() throws IOException, InterruptedException {
        trino.stop();
        storage.stop();
    }

    /** Storage goes on running. */
    public void stopTrino() throws IOException, InterruptedException {
        trino.stop();
    }

    /** Starts afresh with every cache, task, preload list and rule deleted. Tables stay. */
    public void restartEmpty(Options options) throws IOException, InterruptedException {
        trino.stop();
        Directories.delete(layout.cache());
        Directories.delete(layout.state());
        start(options);
    }

    public long coordinatorPid() throws IOException {
        return trino.coordinator().pid();
    }

    /** Returns when the worker has started, or started again. */
    public void startWorker(int number, Options options) throws IOException, InterruptedException {
        trino.startWorker(number, options);
    }

    public void killWorker(int number) throws IOException {
        trino.worker(number).kill();
    }

    /** The statement that makes a catalog like one of the sandbox's, with a cache and a state of its own. */
    public String createCatalog(String name, String model, Map<String, String> extra) throws IOException {
        return TrinoCatalogs.copy(
                trino.coordinator().directory().resolve("etc/catalog/" + model + ".properties"), name, extra);
    }

    public TrinoSession trino() {
        return new TrinoSession(jdbcUrl());
    }

    /** Through Lakecache's endpoint, which has the result cache. */
    public TrinoSession trinoEndpoint() {
        return new TrinoSession(endpointUrl());
    }

    public String endpointUrl() {
        return trino.endpointUrl();
    }

    /** Runs a statement, and notes what the S3 server sent meanwhile. */
    public Measurement measure(SqlSession session, String sql) {
        long before = storage.bytesSent();
        Answer answer = session.execute(sql);
        return new Measurement(answer, storage.bytesSent() - before);
    }

    /** An answer and the bytes that it took from the S3 server. */
    public record Measurement(Answer answer, long storageBytes) {}
}
