package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SparkSqlSession;
import io.lakecache.testing.sql.SqlSession;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The result cache: repeats, misses, many clients, and on Spark an aggregate after an append. */
final class ResultsSuite {
    private static final int HITS = 7;
    private static final int CLIENTS = 32;
    private static final Duration LOAD_TIME = Duration.ofMinutes(1);
    private static final int SHORT_QUERIES = 100;
    private static final int APPENDS = 7;

    private final Sandbox sandbox;
    private final Arena arena;
    private final DataSet data;
    private final List<Report.Figure> figures = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private record Outcome(String name, double peerMillis, double missMillis, double hitMillis) {}

    /** The arena's side with Lakecache has the result cache on. */
    ResultsSuite(Sandbox sandbox, Arena arena, DataSet data) {
        this.sandbox = sandbox;
        this.arena = arena;
        this.data = data;
    }

    Report run(Map<String, String> queries) throws InterruptedException {
        arena.warmFiles(queries.values());
        List<Outcome> outcomes = queries.entrySet().stream()
                .map(query -> measure(query.getKey(), query.getValue()))
                .toList();
        boolean spark = arena.dialect() == Dialect.SPARK;
        figures.add(Report.Figure.atLeast(
                "speed-up of a hit, geometric mean",
                Statistics.geometricMean(outcomes, outcome -> outcome.peerMillis() / outcome.hitMillis()),
                spark ? 50 : 30));
        List<Outcome> slow = outcomes.stream()
                .filter(outcome -> outcome.peerMillis() >= 1000)
                .toList();
        if (!slow.isEmpty()) {
            figures.add(Report.Figure.atMost(
                    "a miss over the peer, geometric mean of the queries of a second or more",
                    Statistics.geometricMean(slow, outcome -> outcome.missMillis() / outcome.peerMillis()),
                    1.05));
        }
        shortMisses();
        Map<String, String> tpch = Workloads.tpch(arena.dialect());
        load(requireNonNull(tpch.get("q6")));
        if (spark) {
            afterAppend(requireNonNull(tpch.get("q1")));
        }
        return new Report(
                "The result cache on " + data.schema(),
                outcomes.stream().map(ResultsSuite::row).toList(),
                figures,
                notes);
    }

    private Outcome measure(String name, String query) {
        if (arena.dialect() == Dialect.TRINO) {
            // Both sides share the JVM, and whichever came first would pay for compiling the query.
            arena.peer().require(query);
        }
        Arena.Pair first = arena.race(query);
        long hitsBefore = hitCount();
        List<Answer> hits = Stream.generate(
                        () -> Arena.check(query, first.peer(), arena.lake().require(query)))
                .limit(HITS)
                .toList();
        if (hitCount() - hitsBefore != HITS) {
            throw new SandboxException("The result cache did not serve each repeat of " + name);
        }
        Outcome outcome = new Outcome(
                name, first.peer().millis(), first.lake().millis(), Statistics.median(hits, Answer::millis));
        System.err.println(row(outcome));
        return outcome;
    }

    private void shortMisses() {
        List<Arena.Pair> pairs = IntStream.range(0, SHORT_QUERIES)
                .mapToObj(run -> arena.race(
                        "SELECT n_name FROM nation WHERE n_nationkey * 7 + 1 <> %d ORDER BY 1".formatted(1000 + run)))
                .toList();
        notes.add("A miss on a table of 25 rows takes %.0f ms, and the peer %.0f ms."
                .formatted(
                        Statistics.median(pairs, pair -> pair.lake().millis()),
                        Statistics.median(pairs, pair -> pair.peer().millis())));
    }

    /** The median of several appends, each of 1% of the rows. */
    private void afterAppend(String query) {
        String table = data.schema() + ".lineitem";
        try (SqlSession writer = sandbox.trino();
                AutoRollBack _ = new AutoRollBack(writer, table)) {
            arena.lake().require(query);
            List<Arena.Pair> pairs = IntStream.range(0, APPENDS)
                    .mapToObj(append -> {
                        writer.require("INSERT INTO stock.%1$s SELECT * FROM stock.%1$s WHERE l_partkey %% 101 = %2$d"
                                .formatted(table, append));
                        return arena.race(query);
                    })
                    .toList();
            figures.add(Report.Figure.atLeast(
                    "speed-up of Q1 after a 1% append",
                    Statistics.median(
                            pairs, pair -> pair.peer().millis() / pair.lake().millis()),
                    15));
        }
    }

    private long hitCount() {
        return arena.statistics().getOrDefault("resultCache.hits", 0L);
    }

    /** Any error or other answer stops the benchmark. */
    private void load(String query) throws InterruptedException {
        Answer expected = arena.race(query).peer();
        for (boolean ours : List.of(true, false)) {
            long start = System.nanoTime();
            List<Answer> answers = (ours ? arena.lake() : arena.peer()) instanceof SparkSqlSession spark
                    ? spark.repeat(query, CLIENTS, LOAD_TIME)
                    : repeatOnTrino(ours ? sandbox::trinoEndpoint : sandbox::trino, ours ? "lake" : "stock", query);
            double seconds = (System.nanoTime() - start) / 1e9;
            double[] millis = answers.stream()
                    .mapToDouble(answer -> Arena.check(query, expected, answer).millis())
                    .sorted()
                    .toArray();
            notes.add("%s, %d clients on Q6: %.1f queries a second, p99 %.0f ms, no error."
                    .formatted(
                            ours ? "Lakecache" : "The peer",
                            CLIENTS,
                            millis.length / seconds,
                            millis[millis.length * 99 / 100]));
        }
    }

    private List<Answer> repeatOnTrino(Supplier<SqlSession> sessions, String catalog, String query)
            throws InterruptedException {
        Instant end = Instant.now().plus(LOAD_TIME);
        Callable<List<Answer>> client = () -> {
            List<Answer> answers = new ArrayList<>();
            try (SqlSession session = sessions.get()) {
                session.require("USE " + catalog + "." + data.schema());
                while (Instant.now().isBefore(end)) {
                    answers.add(session.execute(query));
                }
            }
            return answers;
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(CLIENTS)) {
            return threads.invokeAll(Collections.nCopies(CLIENTS, client)).stream()
                    .flatMap(done -> done.resultNow().stream())
                    .toList();
        }
    }

    private static Map<String, Object> row(Outcome outcome) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("query", outcome.name());
        row.put("peer ms", Math.round(outcome.peerMillis()));
        row.put("miss ms", Math.round(outcome.missMillis()));
        row.put("hit ms", outcome.hitMillis());
        row.put("speed-up", outcome.peerMillis() / outcome.hitMillis());
        return row;
    }
}
