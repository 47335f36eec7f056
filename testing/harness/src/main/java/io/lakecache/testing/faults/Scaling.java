package io.lakecache.testing.faults;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Adds and removes nodes, and measures what a scan of a warm table then has to fetch again. */
final class Scaling {
    private static final String SCAN = "SELECT count(*), sum(k), max(s), max(id + g) FROM $t";
    private static final Map<String, String> SETTINGS = Map.of("result-cache.enabled", "false");

    private final Sandbox sandbox;
    private final List<Map<String, Object>> details = new ArrayList<>();

    Scaling(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    /** Under fault-tolerant execution. */
    Report onTrino() throws IOException, InterruptedException {
        try (TrinoUnderTest cluster = new TrinoUnderTest(sandbox, 2, SETTINGS)) {
            Events events = new Events(cluster, 24);
            double whole = scan("2 workers, cold", cluster, events);
            scan("2 workers, warm", cluster, events);
            cluster.lake().require("ALTER LAKECACHE SET row-cache.max-size = '1GB'");
            sandbox.startWorker(3, cluster.options());
            awaitWorkers(cluster.stock(), 3);
            double added = scan("a third is added", cluster, events);
            long budgets = cluster.statistic("rowCache.diskMaxBytes");

            sandbox.killWorker(3);
            awaitWorkers(cluster.stock(), 2);
            double removed = scan("the third is lost", cluster, events);

            long ofSecond = fetched(cluster, "worker-2");
            sandbox.killWorker(2);
            awaitWorkers(cluster.stock(), 1);
            double lost = scan("the second is lost", cluster, events);
            return new Report(
                    "Workers come and go",
                    details,
                    List.of(
                            Figure.atMost("share of the table fetched for a third worker", added / whole, 0.5),
                            Figure.atMost("the same, after it is lost", removed / whole, 0),
                            Figure.atMost(
                                    "fetched after the second is lost, over what that one held", lost / ofSecond, 1),
                            Figure.atMost(
                                    "GB of four nodes' budgets, set to 1 before the third came", budgets / 0x1p30, 4)),
                    List.of());
        }
    }

    /** Under dynamic allocation, which takes the application down to no executor between the steps. */
    Report onSpark() throws IOException, InterruptedException {
        Map<String, String> dynamic = Map.of(
                "spark.dynamicAllocation.enabled", "true",
                "spark.dynamicAllocation.executorIdleTimeout", "5s",
                "spark.dynamicAllocation.shuffleTracking.timeout", "5s");
        try (SparkUnderTest cluster = new SparkUnderTest(sandbox, 2, SETTINGS, dynamic)) {
            Events events = new Events(cluster, 24);
            cluster.lake().require("CACHE SELECT * FROM " + Events.LAKE);
            Patience.await("the executors to leave", () -> cluster.executors().isEmpty());
            double warmed = scan("new executors, after a warm-up", cluster, events);
            Patience.await("the executors to leave", () -> cluster.executors().isEmpty());
            events.change();
            cluster.lake().require("SUBMIT TASK once AS CACHE SELECT * FROM " + Events.LAKE);
            Patience.await(
                    "a task to start executors",
                    () -> !cluster.lake()
                            .require("SELECT 1 FROM " + cluster.system("task_runs") + " WHERE state = 'SUCCESS'")
                            .rows()
                            .isEmpty());
            Patience.await("the executors to leave", () -> cluster.executors().isEmpty());
            double changed = scan("new executors, after a commit and a task", cluster, events);
            return new Report(
                    "Executors come and go",
                    details,
                    List.of(Figure.atMost("bytes fetched again", warmed + changed, 0)),
                    List.of());
        }
    }

    private double scan(String step, Cluster cluster, Events events) {
        Sandbox.Measurement scan = sandbox.measure(cluster.lake(), SCAN.replace("$t", Events.LAKE));
        Answer answer = scan.answer();
        if (!events.isRight(SCAN, events.version(), answer)) {
            throw new SandboxException("%s: a scan gave %s".formatted(step, answer));
        }
        Map<String, Object> row = new LinkedHashMap<>(Map.of("step", step));
        row.put("MB from S3", scan.storageBytes() / 0x1p20);
        details.add(row);
        return (double) scan.storageBytes();
    }

    private static long fetched(Cluster cluster, String node) {
        return Long.parseLong(cluster.lake()
                .require(
                        "SELECT value FROM lake.system.cache_statistics WHERE name = 'blockCache.fetchedBytes' AND node = '"
                                + node + "'")
                .value());
    }

    private static void awaitWorkers(SqlSession trino, int count) throws InterruptedException {
        Patience.await(
                count + " workers",
                () -> trino.execute(
                                        "SELECT node_id FROM system.runtime.nodes WHERE state = 'active' AND NOT coordinator")
                                .rows()
                                .size()
                        == count);
    }
}
