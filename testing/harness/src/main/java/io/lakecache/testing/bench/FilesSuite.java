package io.lakecache.testing.bench;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.sandbox.Jcmd;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SparkSqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/** Scans 100,000 small local files on Spark, where one JVM is both driver and executor, and watches its memory. */
final class FilesSuite {
    private static final int FILES = 100_000;
    private static final int RUNS = 3;
    private static final List<String> TIERS = List.of("blockCache.memory", "predicateCache.memory", "rowCache.memory");

    private FilesSuite() {}

    static Report run(Sandbox sandbox, long seed) throws IOException {
        Path directory = write(sandbox.layout().home().resolve("many-files"));
        int remainder = new Random(seed).nextInt(100);
        // Each file holds ten consecutive numbers, so one file in ten has a match.
        String expected = Long.toString(LongStream.range(0, 10L * FILES)
                .filter(number -> number % 100 == remainder)
                .sum());
        Map<String, String> settings = Map.of(
                "spark.sql.catalogImplementation",
                "in-memory",
                "spark.lakecache.predicateCache.minRuns",
                "1",
                "spark.sql.files.openCostInBytes",
                "65536",
                "spark.hadoop.fs.file.impl",
                "org.apache.hadoop.fs.RawLocalFileSystem");
        try (SparkSqlSession spark = sandbox.spark().withoutResults(settings)) {
            spark.require("CREATE TEMPORARY VIEW numbers (value string) USING text OPTIONS (path %s)"
                    .formatted(Dialect.SPARK.literal(directory.toString())));
            long heapBefore = Jcmd.liveHeapBytes(spark.pid());
            List<Map<String, Object>> details = new ArrayList<>();
            double fullest = 0;
            double growth = 0;
            for (int run = 1; run <= RUNS; run++) {
                Answer answer = spark.require(
                        "SELECT sum(bigint(value)) FROM numbers WHERE bigint(value) % 100 = " + remainder);
                if (!answer.value().equals(expected)) {
                    throw new SandboxException("The answer is %s, not %s".formatted(answer.value(), expected));
                }
                Map<String, Object> row = new LinkedHashMap<>(Map.of("run", run));
                row.put("ms", answer.millis());
                for (String tier : TIERS) {
                    row.put(tier + " MB", SparkContest.statistic(spark, tier + "Bytes") / 0x1p20);
                    fullest = Math.max(
                            fullest,
                            (double) SparkContest.statistic(spark, tier + "Bytes")
                                    / SparkContest.statistic(spark, tier + "MaxBytes"));
                }
                growth = (Jcmd.liveHeapBytes(spark.pid()) - heapBefore) / 0x1p20;
                row.put("growth of the live heap MB", growth);
                details.add(row);
            }
            double budgets = TIERS.stream()
                            .mapToLong(tier -> SparkContest.statistic(spark, tier + "MaxBytes"))
                            .sum()
                    / 0x1p20;
            return new Report(
                    "spark: memory on a table of 100,000 files",
                    details,
                    List.of(
                            Figure.atMost("fullest tier, share of its budget", fullest, 1),
                            Figure.atMost("growth of the live heap, MB", growth, budgets)),
                    List.of());
        }
    }

    private static Path write(Path directory) throws IOException {
        Files.createDirectories(directory);
        for (long file = 0; file < FILES; file++) {
            Path path = directory.resolve(file + ".txt");
            if (!Files.exists(path)) {
                Files.write(
                        path,
                        LongStream.range(10 * file, 10 * file + 10)
                                .mapToObj(Long::toString)
                                .toList());
            }
        }
        return directory;
    }
}
