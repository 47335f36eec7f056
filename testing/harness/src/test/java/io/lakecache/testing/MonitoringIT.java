package io.lakecache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs {@code prometheus} and {@code chromium} on the path. */
@Tag("slow")
class MonitoringIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String FILTERED = "SELECT count(*) FROM lake.it.t WHERE \"<b>k\" = 77123";

    private static Sandbox sandbox;
    private static SqlSession trino;
    private static SqlSession spark;
    private static int sparkPort;

    @BeforeAll
    static void start() throws Exception {
        sandbox = TestSandbox.create("monitoring");
        sandbox.start(Sandbox.Options.DEFAULT);
        trino = sandbox.trino();
        sparkPort = freePort();
        spark = sandbox.spark()
                .withoutResults(Map.of(
                        "spark.master",
                        "local-cluster[1,1,1024]",
                        "spark.ui.enabled",
                        "true",
                        "spark.metrics.conf.driver.sink.prometheusServlet.class",
                        "org.apache.spark.metrics.sink.PrometheusServlet",
                        "spark.metrics.conf.driver.sink.prometheusServlet.path",
                        "/metrics/prometheus",
                        "spark.ui.port",
                        Integer.toString(sparkPort),
                        "spark.sql.catalogImplementation",
                        "in-memory"));
        spark.require("CREATE NAMESPACE lake.it");
        spark.require(
                "CREATE TABLE lake.it.t USING iceberg TBLPROPERTIES ('read.split.target-size' = '100000') AS SELECT id * 7919 % 100003 `<b>k` FROM range(0, 100000, 1, 10)");
        runQueries();
    }

    @AfterAll
    static void stop() throws Exception {
        try (SqlSession _ = trino;
                SqlSession _ = spark) {
            sandbox.stop();
        }
    }

    @Test
    void prometheusAnswersEveryQueryOfTheDashboardForBothEngines() throws Exception {
        Path etc = sandbox.layout().root().resolve("etc");
        Path config = Files.writeString(
                sandbox.layout().home().resolve("prometheus.yml"),
                Files.readString(etc.resolve("prometheus/prometheus.yml"))
                        .replace("15s", "1s")
                        .replace("127.0.0.1:8080", sandbox.jdbcUrl().replace("jdbc:trino://", ""))
                        .replace("127.0.0.1:4040", "127.0.0.1:" + sparkPort));
        String address = "127.0.0.1:" + freePort();
        Process prometheus = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + config,
                        "--web.listen-address=" + address,
                        "--storage.tsdb.path=" + config.resolveSibling("prometheus"))
                .redirectErrorStream(true)
                .redirectOutput(config.resolveSibling("prometheus.log").toFile())
                .start();
        try {
            List<String> queries = JSON.readTree(
                            etc.resolve("grafana/lakecache.json").toFile())
                    .findValuesAsText("expr");
            for (String job : List.of("trino", "spark")) {
                List<String> ofJob = queries.stream()
                        .map(query -> query.replace("$job", job)
                                .replace("$cache", ".*")
                                .replace("$__rate_interval", "1m"))
                        .toList();
                Instant deadline = Instant.now().plusSeconds(60);
                // The second is the hit rate of offsets.
                while (!(ask(address, ofJob.get(1)).at("/0/value/1").asDouble() > 0)) {
                    assertThat(Instant.now()).as(job).isBefore(deadline);
                    runQueries();
                }
                assertThat(ofJob)
                        .allSatisfy(query ->
                                assertThat(ask(address, query)).as(query).isNotEmpty());
            }
        } finally {
            prometheus.destroy();
        }
    }

    @Test
    void theSparkUiHasOurTab() throws Exception {
        TestSandbox.await(spark, "SELECT sum(hits) > 0 FROM lakecache.system.cache_filters");
        assertThat(browse("/jobs/")).containsPattern("href=\"/lakecache/\">\\s*Lakecache");
        assertThat(browse("/lakecache/"))
                .contains(
                        "Hottest filters (1)",
                        "<td>on &lt;b&gt;k</td>",
                        "<td>rowCache</td><td>lake.it.t</td>",
                        "rewrite_data_files",
                        "predicateCache.hits")
                .doesNotContain("77123", "<b>k");
    }

    private static void runQueries() {
        Collections.nCopies(3, FILTERED)
                .forEach(query -> assertThat(
                                spark.require(query.replace('"', '`')).rows())
                        .isEqualTo(trino.require(query).rows()));
    }

    /** Returns the page as the browser has built it, and leaves a picture of it in the sandbox. */
    private static String browse(String path) throws IOException {
        Path home = sandbox.layout().home();
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + home.resolve("browser"),
                "--window-size=1400,1300",
                "--screenshot=" + home.resolve("page.png"),
                "--dump-dom"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.add("http://127.0.0.1:" + sparkPort + path);
        try (InputStream page = new ProcessBuilder(command)
                .redirectError(home.resolve("browser.log").toFile())
                .start()
                .getInputStream()) {
            return new String(page.readAllBytes(), UTF_8);
        }
    }

    /** Missing while the server starts, and for a query that it refuses. */
    private static JsonNode ask(String address, String query) {
        try (InputStream answer = URI.create(
                        "http://" + address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return JSON.readTree(answer).at("/data/result");
        } catch (IOException _) {
            return MissingNode.getInstance();
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
