package io.lakecache.testing.bench;

import io.lakecache.testing.bench.BenchCommand.Suite;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the suites that work on a whole schema.
 *
 * @param queries null for each suite's default
 * @param only the queries of a workload to run; empty for all
 */
record SchemaSuites(
        Sandbox sandbox,
        Arena arena,
        double scale,
        long seed,
        int rounds,
        @Nullable Integer queries,
        List<String> only) {
    private static final int DASHBOARD_QUERIES = 2_000;
    private static final int TPCDS_QUERIES = 20;

    Report run(Suite suite, Path results) throws IOException, InterruptedException {
        DataSet data = new DataSet(
                suite == Suite.TPCDS
                        ? DataSet.Kind.TPCDS
                        : suite == Suite.SKEWED ? DataSet.Kind.TPCH_SKEWED : DataSet.Kind.TPCH,
                scale);
        arena.use(data);
        return switch (suite) {
            case DASHBOARD ->
                new DashboardSuite(sandbox, arena, data)
                        .run(
                                seed,
                                Objects.requireNonNullElse(queries, DASHBOARD_QUERIES),
                                results.resolve("dashboard-" + arena.name() + ".jfr"));
            case RESULTS -> new ResultsSuite(sandbox, arena, data).run(workload(suite));
            case PLANNING -> PlanningSuite.run(sandbox, arena, data);
            case KEYS -> {
                DataSet small = new DataSet(DataSet.Kind.TPCH, 0.01);
                arena.use(small);
                Report warmUp = new KeysSuite(sandbox, arena, small, KeysSuite.WARM_UP_ROUNDS).run(seed, List.of());
                arena.use(data);
                yield new KeysSuite(sandbox, arena, data, rounds).run(seed, warmUp.details());
            }
            default ->
                new WorkloadSuite(arena, rounds)
                        .run(
                                "Repeated queries on " + data.schema(),
                                workload(suite),
                                suite == Suite.STAR ? 8 : suite == Suite.TPCH ? 2 : 1.5);
        };
    }

    private Map<String, String> workload(Suite suite) {
        Map<String, String> all = switch (suite) {
            case STAR -> Workloads.star(seed);
            case TPCDS ->
                Workloads.tpcds(
                        arena.dialect(),
                        seed,
                        Objects.requireNonNullElse(queries, TPCDS_QUERIES),
                        query -> arena.peer().execute("EXPLAIN " + query).error() == null);
            default -> Workloads.tpch(arena.dialect());
        };
        if (!all.keySet().containsAll(only)) {
            throw new SandboxException("--only takes some of " + all.keySet());
        }
        all.keySet().removeIf(name -> !only.isEmpty() && !only.contains(name));
        return all;
    }
}
