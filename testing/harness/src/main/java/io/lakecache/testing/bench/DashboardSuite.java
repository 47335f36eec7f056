package io.lakecache.testing.bench;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.sandbox.Jcmd;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A stream of dashboard queries over a table that keeps changing, from empty caches and with default settings. */
final class DashboardSuite {
    private static final int QUERIES_PER_CHANGE = 50;
    private static final int POINTS = 20;
    private static final int LEARNING_RUNS = 2;

    private final Sandbox sandbox;
    private final Arena arena;
    private final DataSet data;

    DashboardSuite(Sandbox sandbox, Arena arena, DataSet data) {
        this.sandbox = sandbox;
        this.arena = arena;
        this.data = data;
    }

    /** Also records the uses of cache entries, as a trace for the suite {@code replay}. */
    Report run(long seed, int queries, Path trace) throws IOException, InterruptedException {
        DashboardQueries sample = new DashboardQueries(seed);
        arena.warmFiles(Stream.generate(sample::next).limit(200).toList());
        try (SqlSession writer = sandbox.trino();
                AutoRollBack _ = new AutoRollBack(writer, data.schema() + ".lineitem")) {
            Jcmd.run(arena.lakePid(), "JFR.start", "name=trace", "settings=none", "+lakecache.EntryUsed#enabled=true");
            Report report = measure(new DashboardQueries(seed), queries, writer);
            Jcmd.run(arena.lakePid(), "JFR.stop", "name=trace", "filename=" + trace);
            return report;
        }
    }

    private Report measure(DashboardQueries stream, int queries, SqlSession writer) {
        List<Map<String, Object>> points = new ArrayList<>();
        List<Arena.Pair> all = new ArrayList<>();
        Map<String, List<Arena.Pair>> repeats = new TreeMap<>();
        List<Arena.Pair> others = new ArrayList<>();
        Map<String, Integer> runs = new HashMap<>();
        for (int point = 1; point <= POINTS; point++) {
            Map<String, Long> before = arena.statistics();
            int first = all.size();
            while (all.size() < (long) queries * point / POINTS) {
                if (!all.isEmpty() && all.size() % QUERIES_PER_CHANGE == 0) {
                    change(writer, all.size() / QUERIES_PER_CHANGE);
                }
                String query = stream.next();
                all.add(arena.race(query));
                (runs.merge(DashboardQueries.panelOf(query), 1, Integer::sum) > LEARNING_RUNS
                                ? repeats.computeIfAbsent(DashboardQueries.shapeOf(query), _ -> new ArrayList<>())
                                : others)
                        .add(all.getLast());
            }
            Map<String, Long> after = arena.statistics();
            ToLongFunction<String> added = name -> after.getOrDefault("predicateCache." + name, 0L)
                    - before.getOrDefault("predicateCache." + name, 0L);
            Map<String, Object> row = new LinkedHashMap<>();
            row.put("queries", all.size());
            row.put(
                    "ranges hit, %",
                    Math.round(100.0
                            * added.applyAsLong("hits")
                            / Math.max(
                                    1,
                                    added.applyAsLong("hits")
                                            + added.applyAsLong("misses")
                                            + added.applyAsLong("unselective"))));
            row.put("speed-up", ratio(all.subList(first, all.size()), Answer::millis));
            System.err.println(row);
            points.add(row);
        }
        return new Report(
                "%d dashboard queries on %s".formatted(queries, data.schema()),
                points,
                List.of(Report.Figure.atLeast(
                        "speed-up of the total time, learning included", ratio(all, Answer::millis), 3)),
                Stream.concat(
                                repeats.entrySet().stream().map(shape -> totals(shape.getKey(), shape.getValue())),
                                Stream.of(
                                        totals("In total", all),
                                        totals(
                                                "A panel's third and later runs, as above",
                                                repeats.values().stream()
                                                        .flatMap(List::stream)
                                                        .toList()),
                                        totals("The others", others),
                                        "The engine scanned %.1fx fewer rows than the peer."
                                                .formatted(ratio(all, Answer::rowsRead))))
                        .toList());
    }

    /** Appends and deletes take turns. Each touches the lines of a few hundred orders. */
    private void change(SqlSession writer, int number) {
        String table = "stock." + data.schema() + ".lineitem";
        String orders = "l_orderkey BETWEEN %d AND %d".formatted(1_000 * number, 1_000 * number + 999);
        writer.require(
                (number % 2 == 0 ? "DELETE FROM %1$s WHERE %2$s" : "INSERT INTO %1$s SELECT * FROM %1$s WHERE %2$s")
                        .formatted(table, orders));
    }

    private static String totals(String name, List<Arena.Pair> pairs) {
        return "%s: %d queries, %.1f s for the peer, %.1f s with Lakecache."
                .formatted(
                        name,
                        pairs.size(),
                        sum(pairs, Arena.Pair::peer, Answer::millis) / 1000,
                        sum(pairs, Arena.Pair::lake, Answer::millis) / 1000);
    }

    private static double ratio(List<Arena.Pair> pairs, ToDoubleFunction<Answer> value) {
        return sum(pairs, Arena.Pair::peer, value) / sum(pairs, Arena.Pair::lake, value);
    }

    private static double sum(
            List<Arena.Pair> pairs, Function<Arena.Pair, Answer> side, ToDoubleFunction<Answer> value) {
        return pairs.stream().map(side).mapToDouble(value).sum();
    }
}
