package io.lakecache.testing.sandbox;

import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import io.lakecache.testing.sql.TrinoSession;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A coordinator and its workers, each in its own process. Without workers the coordinator runs the queries. */
final class TrinoCluster {
    private static final String COORDINATOR = "coordinator";
    private static final String ENDPOINT = "endpoint";
    private static final int CLUSTER_RAM_PERCENT = 36;

    private final Layout layout;
    private final Storage storage;
    private final Ports ports;
    private final Path home;

    TrinoCluster(Layout layout, Storage storage) {
        this.layout = layout;
        this.storage = storage;
        this.ports = new Ports(layout);
        this.home = layout.home().resolve("trino");
    }

    String jdbcUrl() {
        return "jdbc:trino://127.0.0.1:" + ports.get(COORDINATOR);
    }

    String endpointUrl() {
        return "jdbc:trino://127.0.0.1:" + ports.get(ENDPOINT);
    }

    /** Does nothing if the cluster already runs with these options and this build of the plugin. */
    void start(Sandbox.Options options) throws IOException, InterruptedException {
        Path record = home.resolve("options");
        String wanted = String.join(
                "\n",
                options.toString(),
                storage.endpoint(),
                storage.catalogUrl(),
                Integer.toString(Arrays.hashCode(Files.readAllBytes(layout.trinoJar(options.trino())))));
        if (Files.exists(record) && Files.readString(record).equals(wanted) && allRunning()) {
            return;
        }
        stop();
        Directories.delete(home);
        TrinoPlugins.install(layout, options, home.resolve("plugin"));
        startNode(COORDINATOR, options);
        for (int worker = 1; worker <= options.workers(); worker++) {
            startNode("worker-" + worker, options);
        }
        for (Daemon node : nodes()) {
            node.await(() -> isActive(node.directory().getFileName().toString()));
        }
        if (options.trino() == TrinoVersion.V476) {
            // The stock catalogs' cache places splits by a list of nodes that it renews every five seconds.
            Thread.sleep(Duration.ofSeconds(6));
        }
        Files.writeString(record, wanted);
    }

    void stop() throws IOException, InterruptedException {
        for (Daemon node : nodes()) {
            node.stop();
        }
    }

    Daemon coordinator() {
        return node(COORDINATOR);
    }

    Daemon worker(int number) {
        return node("worker-" + number);
    }

    /** The coordinator may take a while to notice. */
    void startWorker(int number, Sandbox.Options options) throws IOException, InterruptedException {
        startNode("worker-" + number, options);
        worker(number).await(() -> worker(number).hasLogged("SERVER STARTED"));
    }

    private Daemon node(String name) {
        return new Daemon(home.resolve("nodes").resolve(name));
    }

    private void startNode(String name, Sandbox.Options options) throws IOException {
        Daemon node = node(name);
        Path etc = node.directory().resolve("etc");
        Map<String, String> config = new HashMap<>();
        config.put("node.id", name);
        config.put("node.environment", "sandbox");
        config.put("node.bind-ip", "127.0.0.1");
        config.put("node.internal-address", "127.0.0.1");
        config.put("http-server.http.port", Integer.toString(ports.claim(name)));
        config.put("http-server.log.enabled", "false");
        config.put("discovery.uri", "http://127.0.0.1:" + ports.get(COORDINATOR));
        config.put("plugin.dir", home.resolve("plugin").toString());
        config.put("coordinator", Boolean.toString(name.equals(COORDINATOR)));
        if (name.equals(COORDINATOR)) {
            config.put("node-scheduler.include-coordinator", Boolean.toString(options.workers() == 0));
        }
        config.put(
                (options.trino() == TrinoVersion.V476 ? "openmetrics" : "metrics") + ".jmx-object-names",
                "io.lakecache:*");
        config.putAll(options.serverSettings());
        if (options.isFaultTolerant()) {
            Directories.writeProperties(
                    etc.resolve("exchange-manager.properties"),
                    Map.of(
                            "exchange-manager.name",
                            "filesystem",
                            "exchange.base-directories",
                            home.resolve("exchange").toString()));
        }
        Directories.writeProperties(etc.resolve("config.properties"), config);
        Map<String, String> lake =
                new HashMap<>(Map.of("lakecache.state-location", layout.state().toString()));
        lake.putAll(options.lakeSettings());
        new TrinoCatalogs(
                        etc.resolve("catalog"),
                        layout.cache().resolve("trino-" + name),
                        storage,
                        options.trino(),
                        options.lakecache(),
                        lake,
                        name.equals(COORDINATOR) ? ports.claim(ENDPOINT) : ports.get(ENDPOINT))
                .write();
        List<String> jvm = List.of(
                "-XX:MaxRAMPercentage=" + (double) CLUSTER_RAM_PERCENT / (options.workers() + 1),
                "-XX:InitialRAMPercentage=" + (double) CLUSTER_RAM_PERCENT / (options.workers() + 1),
                "-XX:+UseG1GC",
                "-XX:G1HeapRegionSize=32M",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:ReservedCodeCacheSize=512M",
                "-XX:PerMethodRecompilationCutoff=10000",
                "-XX:PerBytecodeRecompilationCutoff=10000",
                "-XX:+EnableDynamicAgentLoading",
                "-Djdk.attach.allowAttachSelf=true",
                "-Djdk.nio.maxCachedBufferSize=2000000",
                "--add-modules=jdk.incubator.vector",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow");
        if (options.trino() == TrinoVersion.V476) {
            launch(node, jvm);
        } else {
            node.start(
                    layout.classpath("trino-server"),
                    Stream.concat(
                                    jvm.stream(),
                                    Stream.of(
                                            "-Dconfig=etc/config.properties", "io.lakecache.testing.trino.TrinoServer"))
                            .toList());
        }
    }

    /** With the distribution's own launcher, which replaces itself with the server. */
    private void launch(Daemon node, List<String> jvm) throws IOException {
        Path etc = node.directory().resolve("etc");
        Files.write(etc.resolve("jvm.config"), jvm);
        Directories.writeProperties(
                etc.resolve("node.properties"),
                Map.of("plugin.dir", home.resolve("plugin").toString()));
        ProcessBuilder launcher = new ProcessBuilder(new ArrayList<>(List.of(
                layout.distribution().resolve("bin/launcher").toString(),
                "--etc-dir",
                etc.toString(),
                "--data-dir",
                node.directory().resolve("data").toString(),
                "run")));
        Path java = JavaCommand.currentJavaHome();
        launcher.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        java.toString(),
                        "PATH",
                        java.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
                        "AWS_EC2_METADATA_DISABLED",
                        "true"));
        node.start(launcher);
    }

    private boolean isActive(String node) {
        try (SqlSession session = new TrinoSession(jdbcUrl())) {
            Answer nodes = session.execute("SELECT node_id FROM system.runtime.nodes WHERE state = 'active'");
            return nodes.rows().contains(List.of(node));
        }
    }

    private boolean allRunning() throws IOException {
        for (Daemon node : nodes()) {
            if (!node.isRunning()) {
                return false;
            }
        }
        return true;
    }

    private List<Daemon> nodes() throws IOException {
        if (!Files.exists(home.resolve("nodes"))) {
            return List.of();
        }
        try (Stream<Path> directories = Files.list(home.resolve("nodes"))) {
            return directories.sorted().map(Daemon::new).toList();
        }
    }
}
