package io.lakecache.testing.corpus;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sandbox.TrinoVersion;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code testing/corpus}. */
@Command(
        name = "corpus",
        description =
                "Reads every Parquet, ORC, CSV and text file and Delta table under a folder with and without Lakecache, and reports differences.")
public final class CorpusCommand implements Callable<Integer> {
    private static final Map<String, String> SPARK = Map.of("spark.sql.catalogImplementation", "in-memory");

    @Parameters(paramLabel = "DIR")
    private Path directory = Path.of("");

    @Option(
            names = "--trino",
            paramLabel = "VERSION",
            description = "Compare on Trino 483 or 476 instead of Spark. Restarts the sandbox with empty caches.")
    private @Nullable String trino;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Sample> samples = Sample.findAll(directory.toAbsolutePath().normalize());
        if (samples.isEmpty()) {
            throw new SandboxException("No .parquet, .orc, .csv or .txt file and no Delta table in " + directory);
        }
        Sandbox sandbox = new Sandbox(Layout.standard());
        return trino == null ? onSpark(sandbox, samples) : onTrino(sandbox, TrinoVersion.of(trino), samples);
    }

    private static int onSpark(Sandbox sandbox, List<Sample> samples) throws IOException, InterruptedException {
        sandbox.startStorage();
        Path cache = sandbox.layout().cache().resolve("corpus");
        Directories.delete(cache);
        Map<String, String> eager = new HashMap<>(SPARK);
        eager.putAll(Map.of(
                "spark.lakecache.directories",
                cache.toString(),
                "spark.lakecache.predicateCache.minRuns",
                "1",
                "spark.lakecache.predicateCache.maxSelectivity",
                "1"));
        try (SqlSession stock = sandbox.spark().stock(SPARK);
                SqlSession lake = sandbox.spark().withoutResults(eager)) {
            return report(new SparkComparison(stock, lake), samples);
        }
    }

    private static int onTrino(Sandbox sandbox, TrinoVersion version, List<Sample> samples)
            throws IOException, InterruptedException {
        sandbox.restartEmpty(new Sandbox.Options(
                version,
                0,
                Map.of("lakecache.predicate-cache.min-runs", "1", "lakecache.predicate-cache.max-selectivity", "1"),
                Map.of()));
        try (SqlSession stock = sandbox.trino();
                SqlSession lake = sandbox.trino();
                SqlSession spark = sandbox.spark().stock(SPARK)) {
            return report(new TrinoComparison(sandbox, version, stock, lake, spark), samples);
        }
    }

    private static int report(Comparison comparison, List<Sample> samples) throws IOException {
        int different = 0;
        for (Sample sample : samples) {
            int before = comparison.queryCount();
            List<String> differences = comparison.compare(sample);
            System.out.printf(
                    "%-9s %s%n",
                    !differences.isEmpty() ? "DIFFERENT" : comparison.queryCount() == before ? "skipped" : "same",
                    sample.path());
            differences.forEach(difference -> System.out.println("  " + difference));
            different += differences.size();
        }
        System.out.printf(
                "%d files and tables, %d statements, %s cache hits, %d differences%n",
                samples.size(), comparison.queryCount(), comparison.hits(), different);
        return different == 0 ? 0 : 1;
    }
}
