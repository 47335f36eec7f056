package io.lakecache.testing.faults;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Dialect;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Watches what the engine's process holds, over a long run and as catalogs come and go. */
record Leaks(Sandbox sandbox, Dialect dialect, long seed) {
    /** The table takes 11 MB at first, and grows. */
    private static final Map<String, String> TENTH = Map.of(
            "block-cache.max-size", "1400kB",
            "block-cache.page-size", "64kB",
            "block-cache.max-memory", "512kB",
            "metadata-cache.max-memory", "512kB",
            "predicate-cache.max-size", "512kB",
            "predicate-cache.max-memory", "256kB",
            "row-cache.max-size", "1MB",
            "row-cache.max-memory", "1MB",
            "result-cache.max-memory", "64kB",
            "key-index.max-size", "512kB");

    private static final int SAMPLES = 30;
    private static final double FLAT = 1.1;
    private static final int CATALOGS = 50;
    private static final String DISK = "disk, MB";
    private static final String FULLEST = "fullest tier";

    Report soak(Duration time) throws IOException, InterruptedException {
        List<Map<String, Double>> samples = new ArrayList<>();
        try (Cluster cluster = Cluster.start(sandbox, dialect, 0, TENTH)) {
            Trial trial = new Trial(cluster, 24, seed);
            trial.undergo("small caches", Duration.ofSeconds(1), crowd -> {
                Instant start = Instant.now();
                for (int sample = 1; sample <= SAMPLES; sample++) {
                    Thread.sleep(Duration.between(
                            Instant.now(), start.plus(time.multipliedBy(sample).dividedBy(SAMPLES))));
                    crowd.check();
                    samples.add(sample(cluster));
                    System.err.println(samples.getLast());
                }
            });
            List<Figure> figures = new ArrayList<>();
            List<String> notes = new ArrayList<>();
            for (String name : List.of(Footprint.HEAP, Footprint.OFF_HEAP, Footprint.THREADS, Footprint.FILES, DISK)) {
                double[] thirds = Stream.of(0, 1, 2)
                        .mapToDouble(third -> samples.subList(third * SAMPLES / 3, (third + 1) * SAMPLES / 3).stream()
                                .mapToDouble(sample -> sample.getOrDefault(name, 0.0))
                                .average()
                                .orElseThrow())
                        .toArray();
                figures.add(Figure.atMost(name + ": the last third over the second", thirds[2] / thirds[1], FLAT));
                notes.add("%s, the mean of each third: %.1f, %.1f, %.1f"
                        .formatted(name, thirds[0], thirds[1], thirds[2]));
            }
            figures.add(Figure.atMost("the fullest tier, as a share of its budget", most(samples, FULLEST), 1));
            figures.add(Figure.atMost("the most disk, MB", most(samples, DISK), diskBudgets(cluster) / 0x1p20));
            return trial.end("A soak of " + time.toMinutes() + " minutes", figures, notes);
        }
    }

    /** On Trino. The stock connector goes through the same, since whatever it leaks, ours does too. */
    Report catalogs() throws IOException, InterruptedException {
        try (Cluster cluster = Cluster.start(sandbox, Dialect.TRINO, 0, Map.of())) {
            new Events(cluster, 2);
            churn(cluster, "lake", 5);
            churn(cluster, "uncached", 5);
            Map<String, Double> first = Footprint.of(cluster.pid());
            churn(cluster, "uncached", CATALOGS);
            Map<String, Double> second = Footprint.of(cluster.pid());
            churn(cluster, "lake", CATALOGS);
            Map<String, Double> third = Footprint.of(cluster.pid());
            List<Map<String, Object>> details = new ArrayList<>();
            List<Figure> figures = new ArrayList<>();
            first.forEach((name, before) -> {
                double stock = second.getOrDefault(name, 0.0) - before;
                double ours = third.getOrDefault(name, 0.0) - before - stock;
                Map<String, Object> row = new LinkedHashMap<>(Map.of("held", name));
                row.put("before", before);
                row.put("added by the stock connector", stock);
                row.put("added by ours", ours);
                details.add(row);
                figures.add(Figure.atMost(
                        name + " for each catalog, beyond stock's", (ours - Math.max(0, stock)) / CATALOGS, 0.2));
            });
            return new Report(
                    "A catalog created, queried and dropped " + CATALOGS + " times", details, figures, List.of());
        }
    }

    private void churn(Cluster cluster, String model, int times) throws IOException, InterruptedException {
        for (int catalog = 0; catalog < times; catalog++) {
            cluster.stock().require(sandbox.createCatalog("passing", model, Map.of()));
            for (int run = 0; run < 3; run++) {
                cluster.stock()
                        .require("SELECT max(s) FROM passing.faults.events WHERE g = 1 AND k % 997 = " + catalog);
            }
            cluster.stock().require("DROP CATALOG passing");
        }
        // Trino shuts a connector down some seconds after its last query, and idle threads end after a minute.
        Thread.sleep(Duration.ofSeconds(75));
    }

    private Map<String, Double> sample(Cluster cluster) throws IOException {
        Map<String, Double> sample = Footprint.of(cluster.pid());
        sample.put(
                DISK,
                Vandal.files(sandbox.layout().cache().toFile())
                                .mapToLong(file -> Math.ceilDiv(file.length(), 4096) * 4096)
                                .sum()
                        / 0x1p20);
        sample.put(
                FULLEST,
                Double.valueOf(cluster.lake()
                        .require("""
                SELECT max(CAST(held.value AS double) / budget.value) FROM %1$s held JOIN %1$s budget
                ON budget.name = replace(held.name, 'Bytes', 'MaxBytes') AND budget.name <> held.name""".formatted(cluster.system("cache_statistics")))
                        .value()));
        return sample;
    }

    private static double most(List<Map<String, Double>> samples, String name) {
        return samples.stream()
                .mapToDouble(sample -> sample.getOrDefault(name, 0.0))
                .max()
                .orElseThrow();
    }

    private static long diskBudgets(Cluster cluster) {
        return Stream.of("blockCache", "predicateCache", "rowCache", "keyIndex")
                .mapToLong(layer -> cluster.statistic(layer + ".diskMaxBytes"))
                .sum();
    }
}
