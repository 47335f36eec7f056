package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SparkSqlSession;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A Spark application with Lakecache, and one without. */
final class SparkUnderTest implements Cluster {
    static final Map<String, String> LEAN = Map.of(
            "spark.sql.catalogImplementation", "in-memory",
            "spark.sql.shuffle.partitions", "2",
            // Spark's own record of each query would hide a leak.
            "spark.sql.ui.retainedExecutions", "20",
            "spark.ui.retainedJobs", "20",
            "spark.ui.retainedStages", "20");

    private final Sandbox sandbox;
    private final int workers;
    private final Map<String, String> conf;
    private final SqlSession stock;
    private SparkSqlSession lake;

    SparkUnderTest(Sandbox sandbox, int workers, Map<String, String> settings, Map<String, String> sparks)
            throws IOException, InterruptedException {
        this.sandbox = sandbox;
        this.workers = workers;
        this.conf = conf(settings);
        conf.putAll(
                workers == 0
                        ? Map.of("spark.master", "local[2,4]")
                        : Map.of(
                                "spark.master",
                                "local-cluster[%s,1,1024]".formatted(workers),
                                "spark.task.maxFailures",
                                "10",
                                "spark.stage.maxConsecutiveAttempts",
                                "10",
                                "spark.shuffle.io.maxRetries",
                                "0"));
        conf.putAll(sparks);
        sandbox.startStorage();
        this.stock = sandbox.spark().stock(LEAN);
        this.lake = sandbox.spark().lakecache(conf);
    }

    /** Takes settings by Trino's names. */
    static Map<String, String> conf(Map<String, String> settings) {
        Map<String, String> conf = new HashMap<>(LEAN);
        settings.forEach((key, value) -> conf.put(
                "spark.lakecache."
                        + Pattern.compile("-(.)")
                                .matcher(key)
                                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT)),
                value.replace("s3://", "s3a://")));
        return conf;
    }

    @Override
    public Dialect dialect() {
        return Dialect.SPARK;
    }

    @Override
    public SqlSession lake() {
        return lake;
    }

    @Override
    public SqlSession stock() {
        return stock;
    }

    @Override
    public String stockCatalog() {
        return "lake";
    }

    @Override
    public List<Answer> together(List<String> statements) {
        return lake.together(statements);
    }

    @Override
    public void killWorker() throws IOException, InterruptedException {
        ProcessHandle oldest = executors().getFirst();
        List<String> before = nodes();
        oldest.destroyForcibly();
        oldest.onExit().join();
        Patience.await("a new executor", () -> {
            List<String> now = nodes();
            return now.size() > workers && !before.containsAll(now);
        });
    }

    /** The oldest first. */
    List<ProcessHandle> executors() {
        return ProcessHandle.of(lake.pid())
                .orElseThrow()
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("/java"))
                .sorted(Comparator.comparing(
                        child -> child.info().startInstant().orElse(Instant.MAX)))
                .toList();
    }

    @Override
    public long pid() {
        return lake.pid();
    }

    @Override
    public void restart() throws IOException {
        lake.close();
        lake = sandbox.spark().lakecache(conf);
    }

    @Override
    public void close() {
        lake.close();
        stock.close();
    }

    private List<String> nodes() {
        return lake.require("SELECT DISTINCT node FROM " + system("cache_statistics")).rows().stream()
                .map(Object::toString)
                .toList();
    }
}
