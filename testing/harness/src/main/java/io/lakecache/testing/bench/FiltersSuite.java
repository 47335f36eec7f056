package io.lakecache.testing.bench;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.sandbox.Jcmd;
import io.lakecache.testing.sandbox.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Learns 10,000 distinct filters into small budgets, and watches the budgets and the server's live heap. */
final class FiltersSuite {
    static final Sandbox.Options OPTIONS = new Sandbox.Options(
            0,
            Map.of(
                    "lakecache.predicate-cache.min-runs", "1",
                    "lakecache.predicate-cache.max-memory", "2MB",
                    "lakecache.predicate-cache.max-size", "8MB",
                    "lakecache.row-cache.max-memory", "32MB",
                    "lakecache.row-cache.max-size", "64MB"),
            // Trino's own record of each query, and the code that it generated for it, would swamp the heap.
            Map.of("query.min-expire-age", "1s", "task.info.max-age", "1s", "compiler.expression-cache-size", "100"));

    private static final int FILTERS = 10_000;
    private static final int STEPS = 5;
    private static final int CHECK_EVERY = 100;
    private static final List<String> TIERS =
            List.of("predicateCache.memory", "predicateCache.disk", "rowCache.memory", "rowCache.disk");

    private FiltersSuite() {}

    static Report run(Sandbox sandbox, Contest contest, long seed) throws IOException {
        Referee referee = new Referee(contest);
        Random random = new Random(seed);
        ProgressBar bar = new ProgressBar("Learning filters", FILTERS);
        List<Map<String, Object>> details = new ArrayList<>();
        List<Double> heap = new ArrayList<>();
        double fullest = 0;
        for (int filter = 1; filter <= FILTERS; filter++) {
            String query =
                    "SELECT count(*), sum(l_extendedprice), max(l_comment) FROM $table WHERE (l_partkey + l_orderkey * %d) %% 101 = %d"
                            .formatted(filter, random.nextInt(101));
            referee.run(Contest.Side.LAKECACHE, query);
            if (filter % CHECK_EVERY == 0) {
                referee.run(Contest.Side.PEER, query);
                referee.run(Contest.Side.LAKECACHE, query);
                for (String tier : TIERS) {
                    fullest = Math.max(
                            fullest, (double) contest.statistic(tier + "Bytes") / contest.statistic(tier + "MaxBytes"));
                }
            }
            if (filter % (FILTERS / STEPS) == 0) {
                Map<String, Object> row = new LinkedHashMap<>(Map.of("filters", filter));
                TIERS.forEach(tier -> row.put(tier + " MB", contest.statistic(tier + "Bytes") / 0x1p20));
                heap.add(Jcmd.liveHeapBytes(sandbox.coordinatorPid()) / 0x1p20);
                row.put("server's live heap MB", heap.getLast());
                details.add(row);
            }
            bar.show(filter);
        }
        bar.finish();
        double budgets =
                (contest.statistic("predicateCache.memoryMaxBytes") + contest.statistic("rowCache.memoryMaxBytes"))
                        / 0x1p20;
        return new Report(
                contest.name() + ": usage as distinct filters are learnt",
                details,
                List.of(
                        Figure.atMost("fullest tier, share of its budget", fullest, 1),
                        Figure.atMost(
                                "growth of the live heap after the first step, MB",
                                heap.getLast() - heap.getFirst(),
                                budgets)),
                List.of());
    }
}
