package io.lakecache.testing.bench;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Repeats each query of a workload, once Lakecache has learnt what it can of it. */
final class WorkloadSuite {
    /** A filter is learnt on its first run here. That spares a run that would only be counted. */
    static final String MIN_RUNS = "1";

    private static final int MAX_LEARNING_RUNS = 3;
    private static final int WARM_UP_PASSES = 2;
    private static final int TRINO_STAR_PASSES = 30;

    private final Arena arena;
    private final int rounds;

    private record Outcome(
            String name,
            double peerMillis,
            double learningMillis,
            double repeatMillis,
            long peerRows,
            long repeatRows,
            long learningBytes,
            long repeatBytes) {
        double speedUp() {
            return peerMillis / repeatMillis;
        }
    }

    WorkloadSuite(Arena arena, int rounds) {
        this.arena = arena;
        this.rounds = rounds;
    }

    /** Has the JVMs compile the engines' code, on TPC-H at a hundredth of scale 1. */
    static void warmUpEngines(Arena arena) {
        arena.use(new DataSet(DataSet.Kind.TPCH, 0.01));
        for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
            Workloads.tpch(arena.dialect()).values().forEach(arena::race);
        }
        // Both sides share Trino's JVM, where a repeat is mostly the planning and scheduling of a query.
        for (int pass = 0; arena.dialect() == Dialect.TRINO && pass < TRINO_STAR_PASSES; pass++) {
            Workloads.star(-1 - pass % 3).values().forEach(arena::race);
        }
    }

    Report run(String title, Map<String, String> queries, double target) {
        arena.warmFiles(queries.values());
        List<Outcome> outcomes = queries.entrySet().stream()
                .map(query -> measure(query.getKey(), query.getValue()))
                .toList();
        return new Report(
                title,
                outcomes.stream().map(WorkloadSuite::row).toList(),
                List.of(
                        Report.Figure.atLeast(
                                "speed-up, geometric mean",
                                Statistics.geometricMean(outcomes, Outcome::speedUp),
                                target),
                        Report.Figure.atLeast(
                                "speed-up of the worst query",
                                outcomes.stream()
                                        .mapToDouble(Outcome::speedUp)
                                        .min()
                                        .orElseThrow(),
                                0.95)),
                List.of(
                        "In total: %.1f s for the peer, %.1f s to learn, %.1f s to repeat."
                                .formatted(
                                        sum(outcomes, Outcome::peerMillis) / 1000,
                                        sum(outcomes, Outcome::learningMillis) / 1000,
                                        sum(outcomes, Outcome::repeatMillis) / 1000),
                        "The engine scanned %.1fx fewer rows than the peer."
                                .formatted(sum(outcomes, Outcome::peerRows) / sum(outcomes, Outcome::repeatRows)),
                        "The readers were given %.0f%% fewer bytes to decode than in the first run."
                                .formatted(100
                                        * (1
                                                - sum(outcomes, Outcome::repeatBytes)
                                                        / sum(outcomes, Outcome::learningBytes)))));
    }

    private Outcome measure(String name, String query) {
        Run first = runOurs(query);
        List<Run> learning = new ArrayList<>(List.of(first));
        while (learning.getLast().learnt() && learning.size() < MAX_LEARNING_RUNS) {
            learning.add(runOurs(query));
        }
        // A later run that has learnt nothing is a repeat already.
        List<Run> repeats = new ArrayList<>(
                learning.size() > 1 && !learning.getLast().learnt() ? List.of(learning.getLast()) : List.of());
        List<Answer> peer = new ArrayList<>();
        while (peer.size() < rounds) {
            peer.add(arena.peer().require(query));
            if (repeats.size() < rounds) {
                repeats.add(runOurs(query));
            }
        }
        Stream.concat(learning.stream(), repeats.stream())
                .forEach(run -> Arena.check(query, peer.getFirst(), run.answer()));
        Outcome outcome = new Outcome(
                name,
                Statistics.median(peer, Answer::millis),
                first.answer().millis(),
                Statistics.median(repeats, run -> run.answer().millis()),
                peer.getLast().rowsRead(),
                repeats.getLast().answer().rowsRead(),
                first.bytes(),
                repeats.getLast().bytes());
        System.err.println(row(outcome));
        return outcome;
    }

    private record Run(Answer answer, boolean learnt, long bytes) {}

    private Run runOurs(String query) {
        Map<String, Long> before = arena.statistics();
        Answer answer = arena.lake().require(query);
        Map<String, Long> after = arena.statistics();
        ToLongFunction<String> added = name -> after.getOrDefault(name, 0L) - before.getOrDefault(name, 0L);
        return new Run(
                answer,
                added.applyAsLong("predicateCache.misses") + added.applyAsLong("predicateCache.learnt") > 0,
                added.applyAsLong("blockCache.hitBytes") + added.applyAsLong("blockCache.fetchedBytes"));
    }

    private static Map<String, Object> row(Outcome outcome) {
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("query", outcome.name());
        row.put("peer ms", Math.round(outcome.peerMillis()));
        row.put("learning ms", Math.round(outcome.learningMillis()));
        row.put("repeat ms", Math.round(outcome.repeatMillis()));
        row.put("speed-up", outcome.speedUp());
        row.put("peer rows", outcome.peerRows());
        row.put("rows", outcome.repeatRows());
        return row;
    }

    private static double sum(List<Outcome> outcomes, ToDoubleFunction<Outcome> value) {
        return outcomes.stream().mapToDouble(value).sum();
    }
}
