package io.lakecache.predicate;

import io.lakecache.config.Admission;
import io.lakecache.key.Fingerprint;
import java.util.LinkedHashMap;
import java.util.Map;

/** Counts the runs of recent filters where queries are planned, so that a one-off filter is never learnt. */
public final class FilterHistory {
    private static final int MAX_FILTERS = 20_000;

    private record Runs(int count, long lastQuery) {}

    private final Map<Fingerprint, Runs> runs = new LinkedHashMap<>(16, 0.75f, true);

    /** Notes that a query scans a table under a filter, and returns whether that scan may learn. */
    public synchronized boolean admit(String table, Fingerprint filter, long query, Admission admission) {
        Fingerprint key = Fingerprint.of("runs").add(table).add(filter).build();
        Runs current = runs.merge(
                key,
                new Runs(1, query),
                (before, first) -> before.lastQuery() == query
                        ? before
                        : new Runs(Math.min(before.count(), Integer.MAX_VALUE - 1) + 1, query));
        if (runs.size() > MAX_FILTERS) {
            runs.remove(runs.keySet().iterator().next());
        }
        return current.count() >= admission.minRuns();
    }
}
