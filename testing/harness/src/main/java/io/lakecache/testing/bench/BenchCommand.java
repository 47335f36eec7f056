package io.lakecache.testing.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakecache.testing.faults.FaultsSuite;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sandbox.TrinoVersion;
import io.lakecache.testing.sql.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code testing/bench}. */
@Command(
        name = "bench",
        description = "Measures Lakecache beside the stock engine. Restarts the sandbox with empty caches.",
        showDefaultValues = true)
public final class BenchCommand implements Callable<Integer> {
    private static final int MAX_ROUNDS = 20;
    private static final Set<Suite> WORKLOADS = EnumSet.range(Suite.TPCH, Suite.STAR);

    /** What can be measured. */
    enum Suite {
        SCANS,
        FILTERS,
        FILES,
        WARMUP,
        TPCH,
        SKEWED,
        TPCDS,
        STAR,
        RESULTS,
        PLANNING,
        KEYS,
        DASHBOARD,
        UNSEEN,
        REPLAY,
        PLACEMENT,
        GROWTH,
        FAULTS
    }

    /** What it is measured on. */
    enum Engine {
        TRINO,
        SPARK
    }

    @Parameters(
            paramLabel = "SUITE",
            arity = "1..*",
            description =
                    "scans, tpch, skewed, tpcds, star, results, planning, keys, dashboard, unseen, replay, placement, growth, faults, warmup, filters (on Trino) or files (on Spark)")
    private List<Suite> suites = List.of(Suite.SCANS);

    @Option(
            names = "--scale",
            paramLabel = "N",
            description = "The TPC-H scale factor: by default 10, and 0.01 for filters.")
    private @Nullable Double scale;

    @Option(names = "--seed", paramLabel = "S", description = "Draws the filters' constants.")
    private long seed = 1;

    @Option(
            names = "--rounds",
            paramLabel = "R",
            description = "Draws of each filter or runs of each query, of which the median counts.")
    private int rounds = 4;

    @Option(names = "--engine", paramLabel = "ENGINE", description = "trino or spark")
    private Engine engine = Engine.TRINO;

    @Option(names = "--format", paramLabel = "FORMAT", description = "iceberg, delta, parquet, orc or csv")
    private Format format = Format.ICEBERG;

    @Option(names = "--filters", paramLabel = "KIND", split = ",", description = "The selective filters of scans.")
    private List<ScanFilters.Kind> filters = ScanFilters.Kind.selective();

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "Trino's workers or Spark's executors, each a process of its own.")
    private int workers;

    @Option(names = "--trino", paramLabel = "VERSION", description = "483 or 476")
    private String trino = "483";

    @Option(names = "--queries", paramLabel = "N", description = "By default 2000 for dashboard, and 20 for tpcds.")
    private @Nullable Integer queries;

    @Option(
            names = "--only",
            paramLabel = "NAME",
            split = ",",
            description = "Some queries of a workload, such as q6, parts of unseen, or scenarios of faults.")
    private List<String> only = List.of();

    @Option(names = "--kills", paramLabel = "N", description = "Of workers, in faults.")
    private int kills = 50;

    @Option(names = "--minutes", paramLabel = "N", description = "Of the soak, in faults.")
    private int minutes = 30;

    @Option(names = "--cache-table", description = "On Spark, also measure CACHE TABLE.")
    private boolean cacheTable;

    @Option(names = "--result-cache", description = "In unseen, turn it on, and reach Trino through the endpoint.")
    private boolean resultCache;

    @Option(names = "--data-frames", description = "In unseen, ask Spark with DataFrames.")
    private boolean dataFrames;

    @Override
    public Integer call() throws IOException, InterruptedException {
        double factor = scale != null ? scale : suite() == Suite.FILTERS ? 0.01 : 10;
        if (!(factor >= 0.01 && factor <= 1000) || rounds < 1 || rounds > MAX_ROUNDS || workers < 0 || workers > 8) {
            throw new SandboxException(
                    "--scale must be from 0.01 to 1000, --workers from 0 to 8, and --rounds from 1 to " + MAX_ROUNDS);
        }
        if ((format != Format.ICEBERG && suite() != Suite.SCANS && suite() != Suite.UNSEEN)
                || (engine == Engine.SPARK && suite() == Suite.FILTERS)) {
            throw new SandboxException(
                    "Formats other than iceberg are measured by the suites scans and unseen, and the suite filters on Trino");
        }
        List<ScanFilters.Kind> selective =
                ScanFilters.Kind.selective().stream().filter(filters::contains).toList();
        if (selective.isEmpty()) {
            throw new SandboxException("--filters must name a selective filter");
        }
        if (suites.size() > 1 && !WORKLOADS.containsAll(suites)) {
            throw new SandboxException("Only tpch, skewed, tpcds and star can share a run");
        }
        TrinoVersion version = TrinoVersion.of(trino);
        if (engine == Engine.TRINO && format == Format.DELTA && version != TrinoVersion.V476) {
            throw new SandboxException("Delta Lake on Trino needs --trino 476");
        }
        Sandbox sandbox = new Sandbox(Layout.standard());
        if (EnumSet.range(Suite.REPLAY, Suite.GROWTH).contains(suite())) {
            Report report = switch (suite()) {
                case REPLAY -> ReplaySuite.run(results(sandbox), seed);
                case PLACEMENT -> PlacementSuite.run(seed);
                default -> GrowthSuite.run(sandbox.layout().cache().resolve("growth"), seed, rounds);
            };
            publish(sandbox, suite(), "simulated", report, factor);
            return 0;
        }
        if (suite() == Suite.FAULTS) {
            return runFaults(sandbox);
        }
        if (EnumSet.range(Suite.TPCH, Suite.DASHBOARD).contains(suite())) {
            runOnSchemas(sandbox, version, factor);
            return 0;
        }
        sandbox.restartEmpty(
                suite() == Suite.FILTERS
                        ? FiltersSuite.OPTIONS
                        : TrinoContest.options(version, engine == Engine.TRINO ? workers : 0, Map.of()));
        if (suite() == Suite.FILES) {
            publish(sandbox, suite(), "spark", FilesSuite.run(sandbox, seed), factor);
            return 0;
        }
        if (suite() == Suite.UNSEEN) {
            try (Players players = new Players(
                    sandbox,
                    new Players.Setup(Dialect.valueOf(engine.name()), format, factor, resultCache, dataFrames))) {
                publish(sandbox, suite(), players.name(), new UnseenSuite(players, seed, rounds).run(only), factor);
            }
            return 0;
        }
        Lineitem table = new Lineitem("bench", factor);
        try (Contest contest = engine == Engine.SPARK
                ? new SparkContest(sandbox, table, format, SparkContest.PeerData.LOCAL, workers)
                : new TrinoContest(sandbox, table, format)) {
            Report report = switch (suite()) {
                case SCANS -> new ScansSuite(contest, factor, seed, selective, rounds, cacheTable).run();
                case WARMUP -> new WarmupSuite(sandbox, contest, table).run(factor, seed, rounds);
                default -> FiltersSuite.run(sandbox, contest, seed);
            };
            publish(sandbox, suite(), contest.name(), report, factor);
        }
        return 0;
    }

    /** The suites that repeat a workload can share a run, and so the time that it takes to warm the JVMs. */
    private void runOnSchemas(Sandbox sandbox, TrinoVersion version, double factor)
            throws IOException, InterruptedException {
        if (queries != null && queries < (suite() == Suite.DASHBOARD ? 20 : 1)) {
            throw new SandboxException("--queries must be at least 1, and at least 20 for dashboard");
        }
        boolean eager = WORKLOADS.contains(suite());
        sandbox.restartEmpty(TrinoContest.options(
                version,
                engine == Engine.TRINO ? workers : 0,
                eager ? Map.of("lakecache.predicate-cache.min-runs", WorkloadSuite.MIN_RUNS) : Map.of()));
        try (Arena arena = new Arena(
                sandbox,
                Dialect.valueOf(engine.name()),
                eager ? Map.of("spark.lakecache.predicateCache.minRuns", WorkloadSuite.MIN_RUNS) : Map.of(),
                suite() == Suite.RESULTS)) {
            if (suite() != Suite.PLANNING) {
                WorkloadSuite.warmUpEngines(arena);
            }
            SchemaSuites runner = new SchemaSuites(sandbox, arena, factor, seed, rounds, queries, only);
            for (Suite suite : suites) {
                publish(sandbox, suite, arena.name(), runner.run(suite, results(sandbox)), factor);
            }
        }
    }

    /** Returns 1 if something that must hold does not. */
    private int runFaults(Sandbox sandbox) throws IOException, InterruptedException {
        if (kills < 1 || minutes < 1) {
            throw new SandboxException("--kills and --minutes must be at least 1");
        }
        FaultsSuite faults = new FaultsSuite(
                sandbox.layout(), Dialect.valueOf(engine.name()), seed, rounds, kills, Duration.ofMinutes(minutes));
        boolean held = true;
        for (String scenario : only.isEmpty() ? faults.scenarios() : only) {
            Report report = faults.run(scenario);
            publish(sandbox, Suite.FAULTS, scenario + "-" + engine.name().toLowerCase(Locale.ROOT), report, 1);
            held &= report.figures().stream().allMatch(Report.Figure::met);
        }
        return held ? 0 : 1;
    }

    private Suite suite() {
        return suites.getFirst();
    }

    private static Path results(Sandbox sandbox) throws IOException {
        return Files.createDirectories(sandbox.layout().home().resolve("bench"));
    }

    private void publish(Sandbox sandbox, Suite suite, String contest, Report report, double factor)
            throws IOException {
        String name = suite.name().toLowerCase(Locale.ROOT);
        Path file = results(sandbox).resolve(name + "-" + contest + ".json");
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(
                        file.toFile(),
                        new TreeMap<>(Map.of(
                                "suite",
                                name,
                                "scale",
                                factor,
                                "seed",
                                seed,
                                "cores",
                                Runtime.getRuntime().availableProcessors(),
                                "report",
                                report)));
        System.out.println(report.text());
        System.out.println("Every answer compared was right. JSON: " + file + "\n");
    }
}
