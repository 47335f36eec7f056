package io.lakecache.testing.corpus;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code testing/corpus}. */
@Command(
        name = "corpus",
        description =
                "Reads every Parquet, ORC, CSV and text file and Delta table under a folder with and without Lakecache, and reports differences.")
public final class CorpusCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DIR")
    private Path directory = Path.of("");

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Sample> samples = Sample.findAll(directory.toAbsolutePath().normalize());
        if (samples.isEmpty()) {
            throw new SandboxException("No .parquet, .orc, .csv or .txt file and no Delta table in " + directory);
        }
        Sandbox sandbox = new Sandbox(Layout.standard());
        sandbox.startStorage();
        Path cache = sandbox.layout().cache().resolve("corpus");
        Directories.delete(cache);
        Map<String, String> settings = Map.of("spark.sql.catalogImplementation", "in-memory");
        Map<String, String> eager = new HashMap<>(settings);
        eager.putAll(Map.of(
                "spark.lakecache.directories",
                cache.toString(),
                "spark.lakecache.predicateCache.minRuns",
                "1",
                "spark.lakecache.predicateCache.maxSelectivity",
                "1"));
        try (SqlSession stock = sandbox.spark().stock(settings);
                SqlSession lake = sandbox.spark().lakecache(eager)) {
            SparkComparison comparison = new SparkComparison(stock, lake);
            int different = 0;
            for (Sample sample : samples) {
                List<String> differences = comparison.compare(sample);
                System.out.printf("%-9s %s%n", differences.isEmpty() ? "same" : "DIFFERENT", sample.path());
                differences.forEach(difference -> System.out.println("  " + difference));
                different += differences.size();
            }
            String hits = lake.require(
                            "SELECT value FROM lakecache.system.cache_statistics WHERE name = 'predicateCache.hits'")
                    .value();
            System.out.printf(
                    "%d files and tables, %d statements, %s cache hits, %d differences%n",
                    samples.size(), comparison.queries(), hits, different);
            return different == 0 ? 0 : 1;
        }
    }
}
