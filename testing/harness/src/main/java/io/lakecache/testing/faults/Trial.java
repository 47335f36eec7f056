package io.lakecache.testing.faults;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lets a crowd work through one fault after another, and checks at the end that nothing was lost. */
final class Trial {
    private final Cluster cluster;
    private final Events events;
    private final long seed;
    private final List<Map<String, Object>> details = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();

    /** Returns when the fault is over. */
    interface Fault {
        void inflict(Crowd crowd) throws IOException, InterruptedException;
    }

    Trial(Cluster cluster, int partitions, long seed) {
        this.cluster = cluster;
        this.events = new Events(cluster, partitions);
        this.seed = seed;
        cluster.lake()
                .require("CREATE KEY INDEX ON " + Events.LAKE
                        + " (k) PROPERTIES('persistent_index_type' = 'CLOUD_NATIVE')");
        cluster.lake()
                .require("SUBMIT TASK often SCHEDULE EVERY(INTERVAL 30 SECOND) AS CACHE SELECT k FROM " + Events.LAKE);
    }

    void undergo(String name, Duration pause, Fault fault) throws IOException, InterruptedException {
        long faults = cluster.statistic("disk.faults");
        int version = events.version();
        Crowd crowd = new Crowd(cluster, events, seed + details.size(), pause);
        try (crowd) {
            fault.inflict(crowd);
        }
        Map<String, Object> row = new LinkedHashMap<>();
        row.put("fault", name);
        row.put("right answers", crowd.queries());
        row.put("warm-ups", crowd.warmUps());
        row.put("commits", events.version() - version);
        row.put("failed", crowd.failures().size());
        row.put("disk faults", Math.max(0, cluster.statistic("disk.faults") - faults));
        System.err.println(row);
        details.add(row);
        failures.addAll(crowd.failures());
    }

    /** Restarts the engine, which must still know its task and its index. */
    Report end(String title, List<Figure> more, List<String> notes) throws IOException, InterruptedException {
        long hits = cluster.statistic("predicateCache.hits") + cluster.statistic("keyIndex.hits");
        cluster.restart();
        long kept = List.of("tasks", "key_indexes").stream()
                .mapToLong(table -> cluster.lake()
                        .require("SELECT * FROM " + cluster.system(table))
                        .rows()
                        .size())
                .sum();
        List<Figure> figures = new ArrayList<>(List.of(
                Figure.atMost("failed queries and warm-ups", failures.size(), 0),
                Figure.atMost("definitions lost", (double) (2 - kept), 0),
                Figure.atLeast("hits", (double) hits, 1)));
        figures.addAll(more);
        List<String> all = new ArrayList<>(notes);
        all.addAll(failures);
        return new Report(title, details, figures, all);
    }
}
