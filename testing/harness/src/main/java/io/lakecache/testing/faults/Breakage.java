package io.lakecache.testing.faults;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Dialect;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Kills workers, and breaks cache files, the cache's disk and the object store. */
record Breakage(Sandbox sandbox, Dialect dialect, long seed) {
    /** A third of the table fits, so pages are always being filled, and little stays in memory to hide the disk. */
    private static final Map<String, String> SETTINGS = Map.of(
            "block-cache.max-size", "1500kB",
            "block-cache.page-size", "128kB",
            "predicate-cache.max-memory", "128kB",
            "row-cache.max-memory", "1MB",
            "disk.min-free", "8MB");

    private static final int PARTITIONS = 8;
    private static final int STEPS = 8;
    private static final int QUERIES_PER_STEP = 6;

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    Report kills(int count) throws IOException, InterruptedException {
        Random random = new Random(seed);
        try (Cluster cluster = Cluster.start(sandbox, dialect, 2, SETTINGS)) {
            Trial trial = new Trial(cluster, PARTITIONS, seed);
            trial.undergo(count + " kills", Duration.ZERO, crowd -> {
                for (int kill = 1; kill <= count; kill++) {
                    crowd.awaitQueries(1);
                    Thread.sleep(random.nextInt(2_000));
                    cluster.killWorker();
                    System.err.printf("Kill %s, after %s queries%n", kill, crowd.queries());
                }
                crowd.awaitQueries(2 * STEPS);
            });
            return trial.end("Workers killed during fills and warm-ups", List.of(), List.of());
        }
    }

    Report damage() throws IOException, InterruptedException {
        Path cache = sandbox.layout().cache();
        Path bucket = sandbox.layout().objects().resolve("lake");
        Vandal vandal = new Vandal(List.of(cache, bucket.resolve("shared"), bucket.resolve("indexes")), seed);
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.putAll(Map.of("shared-cache.location", "s3://lake/shared", "block-cache.max-size", "64MB"));
        try (SmallDisk disk = new SmallDisk(cache);
                Cluster cluster = Cluster.start(sandbox, dialect, 0, settings)) {
            Trial trial = new Trial(cluster, PARTITIONS, seed);
            trial.undergo("none", Duration.ZERO, crowd -> crowd.awaitQueries(STEPS * QUERIES_PER_STEP / 2));
            repeat(trial, "flipped bytes", vandal::flipBytes);
            repeat(trial, "truncated files", vandal::truncate);
            repeat(
                    trial,
                    "the directory deleted",
                    () -> Stream.ofNullable(cache.toFile().listFiles())
                            .flatMap(Stream::of)
                            .forEach(Vandal::deleteTree));
            repeat(trial, "a read-only disk", disk::makeReadOnly);
            disk.mend();
            repeat(trial, "a full disk", disk::fill);
            long squeezed = Vandal.files(cache.toFile())
                    .filter(file -> file.getPath().contains("/blocks-v"))
                    .mapToLong(File::length)
                    .sum();

            disk.mend();
            cluster.lake().require("ALTER LAKECACHE SET block-cache.max-size = '1500kB'");
            repeat(trial, "S3 errors and stalls", () -> sandbox.storage().failRequests(0.05));
            long injected = sandbox.storage().failRequests(0);
            return trial.end(
                    "Damage to the caches and the object store",
                    List.of(
                            Figure.atLeast(
                                    "kinds of file damaged", vandal.damaged().size(), Vandal.KINDS.size()),
                            Figure.atMost("MB of blocks left on the full disk", squeezed / 0x1p20, 0.01),
                            Figure.atLeast("S3 requests that failed, broke off or stalled", (double) injected, 1)),
                    List.of("Files damaged: " + vandal.damaged()));
        }
    }

    private static void repeat(Trial trial, String name, Step step) throws IOException, InterruptedException {
        trial.undergo(name, Duration.ZERO, crowd -> {
            for (int done = 0; done < STEPS; done++) {
                step.run();
                crowd.awaitQueries(QUERIES_PER_STEP);
            }
        });
    }
}
