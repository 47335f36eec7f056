package io.lakecache.testing.bench;

import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.placement.Placement;
import io.lakecache.placement.RangeSummary;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.store.EvictionPolicy;
import io.lakecache.store.SegmentedLru;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import java.lang.ref.Reference;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Runs the real placement and bookkeeping for 100 nodes and 10 million files, with no engine. */
final class PlacementSuite {
    private static final int NODES = 100;
    private static final int FILES = 10_000_000;
    private static final int ENTRIES = 1_000_000;

    private PlacementSuite() {}

    static Report run(long seed) {
        Placement<Integer> all = placement(NODES);
        Placement<Integer> more = placement(NODES + 1);
        Placement<Integer> fewer = placement(NODES - 1);
        int[] owned = new int[NODES];
        int toNew = 0;
        int fromLost = 0;
        int strays = 0;
        long start = System.nanoTime();
        for (int file = 0; file < FILES; file++) {
            String key = "s3://lake/table-" + seed + "/data/day=" + file % 1000 + "/part-" + file + ".parquet:4";
            int owner = all.owner(key).orElseThrow();
            int afterAdding = more.owner(key).orElseThrow();
            int afterLosing = fewer.owner(key).orElseThrow();
            owned[owner]++;
            toNew += afterAdding == NODES ? 1 : 0;
            fromLost += owner == NODES - 1 ? 1 : 0;
            strays += (afterAdding != owner && afterAdding != NODES) || (afterLosing != owner && owner != NODES - 1)
                    ? 1
                    : 0;
        }
        double nanos = (System.nanoTime() - start) / (3.0 * FILES);
        IntSummaryStatistics shares = IntStream.of(owned).summaryStatistics();
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("fewest files on a node", shares.getMin());
        row.put("most", shares.getMax());
        row.put("moved to a new node, %", 100.0 * toNew / FILES);
        row.put("moved from a lost one, %", 100.0 * fromLost / FILES);
        row.put("ns to place a file", nanos);
        row.put("heap for a page on disk, B", heapBytes(PlacementSuite::pages) / ENTRIES);
        row.put("heap for a range on Spark's driver, B", heapBytes(PlacementSuite::summaries) / ENTRIES);
        return new Report(
                "%s files on %s nodes".formatted(FILES, NODES),
                List.of(row),
                List.of(
                        Figure.atMost("the fullest node over the mean", shares.getMax() / shares.getAverage(), 1.05),
                        Figure.atMost("files that moved between other nodes", strays, 0)),
                List.of());
    }

    private static Placement<Integer> placement(int nodes) {
        return new Placement<>(IntStream.range(0, nodes).boxed().toList(), node -> "worker-" + node);
    }

    private static Object pages() {
        EvictionPolicy<Long> order = new SegmentedLru<>();
        LongStream.range(0, ENTRIES).forEach(page -> order.addIfAbsent(page, 1 << 20));
        return order;
    }

    private static Object summaries() {
        TaskPlanner planner = new TaskPlanner(new Limit(1L << 40));
        IntStream.range(0, ENTRIES)
                .forEach(range -> planner.record(new RangeSummary(
                        Fingerprint.of("range").add(range).build(),
                        1,
                        1,
                        1,
                        1,
                        "executor_10.0.0." + range % NODES + "_1")));
        return planner;
    }

    private static long heapBytes(Supplier<Object> structure) {
        long before = Heap.liveBytes();
        Object built = structure.get();
        try {
            return Heap.liveBytes() - before;
        } finally {
            Reference.reachabilityFence(built);
        }
    }
}
