package io.lakecache.filter;

import io.lakecache.config.Admission;
import io.lakecache.key.Fingerprint;
import io.lakecache.store.DiskStore;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Counts the runs of filters so that a one-off filter is never learnt. The counts are on
 * disk too: a job that runs its filter once, every hour, repeats it all the same.
 */
public final class FilterHistory {
    /** On disk, a count is worth about as much as the candidates of one range. */
    static final double NANOS_PER_BYTE = 25_000;

    private static final int MAX_RECENT_FILTERS = 20_000;

    private record Runs(int count, long lastQuery) {}

    private final Map<Fingerprint, Runs> recent = new LinkedHashMap<>(16, 0.75f, true);
    private final DiskStore disk;

    public FilterHistory(DiskStore disk) {
        this.disk = disk;
    }

    /** Notes that a query scans a table under a filter, and returns whether that scan may learn. */
    public synchronized boolean admit(String table, Fingerprint filter, long query, Admission admission) {
        Fingerprint key = key(table, filter);
        Runs before = recent.get(key);
        int count = before != null ? before.count() : storedCount(key);
        if (count >= admission.minRuns()) {
            disk.recordUse(key, NANOS_PER_BYTE);
        } else if (before == null || before.lastQuery() != query) {
            store(key, ++count);
        }
        remember(key, new Runs(count, query));
        return count >= admission.minRuns();
    }

    /** Counts a filter that was warmed as one that has run often enough. */
    public synchronized void promote(String table, Fingerprint filter, Admission admission) {
        Fingerprint key = key(table, filter);
        store(key, admission.minRuns());
        remember(key, new Runs(admission.minRuns(), 0));
    }

    private void remember(Fingerprint key, Runs runs) {
        recent.put(key, runs);
        if (recent.size() > MAX_RECENT_FILTERS) {
            recent.remove(recent.keySet().iterator().next());
        }
    }

    private void store(Fingerprint key, int count) {
        disk.writeLater(
                key,
                Integer.BYTES,
                () -> ByteBuffer.allocate(Integer.BYTES).putInt(0, count),
                () -> disk.recordUse(key, NANOS_PER_BYTE));
    }

    private static Fingerprint key(String table, Fingerprint filter) {
        return Fingerprint.of("runs").add(table).add(filter).build();
    }

    private int storedCount(Fingerprint key) {
        byte[] stored = disk.read(key);
        return stored == null ? 0 : ByteBuffer.wrap(stored).getInt();
    }
}
