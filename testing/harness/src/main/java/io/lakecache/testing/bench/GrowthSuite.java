package io.lakecache.testing.bench;

import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.config.Budget;
import io.lakecache.config.NodeSettings;
import io.lakecache.filter.FilterIds;
import io.lakecache.filter.FilterPlanner;
import io.lakecache.filter.Term;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.predicate.Pruning;
import io.lakecache.scan.Hit;
import io.lakecache.scan.Learning;
import io.lakecache.scan.RangeRead;
import io.lakecache.scan.ScanFilter;
import io.lakecache.scan.ScanRange;
import io.lakecache.store.WriteAllowance;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.SandboxException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;

/** Fills a node's real caches with some entries, and with ten times as many, and looks them up. No engine runs. */
final class GrowthSuite {
    private static final int FEW = 10_000;
    private static final int LOOK_UPS = 20_000;
    private static final int FILE_BYTES = 1_000;
    private static final Fingerprint SCOPE = Fingerprint.of("growth").build();

    /** Uses an entry, and returns whether the cache had it. If not, it does now. */
    private interface Entries {
        boolean use(NodeCache cache, int entry) throws IOException;
    }

    private record Cost(double fillMillis, double heapBytes, double lookUpMicros) {}

    private GrowthSuite() {}

    static Report run(Path directory, long seed, int rounds) throws IOException, InterruptedException {
        List<Map<String, Object>> rows = new ArrayList<>();
        List<Figure> figures = new ArrayList<>();
        for (Map.Entry<String, Entries> kind : List.<Map.Entry<String, Entries>>of(
                Map.entry("pages", GrowthSuite::page),
                Map.entry("ranges", GrowthSuite::range),
                Map.entry("filters", GrowthSuite::filter))) {
            measure(directory, kind.getValue(), FEW, seed);
            List<Cost> few = new ArrayList<>();
            List<Cost> many = new ArrayList<>();
            for (int round = 0; round < rounds; round++) {
                few.add(measure(directory, kind.getValue(), FEW, seed));
                many.add(measure(directory, kind.getValue(), 10 * FEW, seed));
            }
            rows.add(row(FEW + " " + kind.getKey(), few));
            rows.add(row(10 * FEW + " " + kind.getKey(), many));
            figures.add(Figure.atMost(
                    kind.getKey() + ": growth of the time to fill", growth(few, many, Cost::fillMillis), 10));
            figures.add(Figure.atMost(kind.getKey() + ": growth of the heap", growth(few, many, Cost::heapBytes), 10));
            figures.add(
                    Figure.atMost(kind.getKey() + ": growth of a look-up", growth(few, many, Cost::lookUpMicros), 2));
        }
        return new Report("Ten times the entries", rows, figures, List.of());
    }

    private static Cost measure(Path directory, Entries entries, int count, long seed)
            throws IOException, InterruptedException {
        long heapBefore = Heap.liveBytes();
        Map<Budget, Long> budgets = Map.of(Budget.PREDICATE_DISK, 1L << 30, Budget.PREDICATE_MEMORY, 256L << 20);
        try (NodeCache cache = NodeCache.acquire(
                new NodeSettings(List.of(directory), NodeSettings.DEFAULT_PAGE_SIZE_BYTES, budgets))) {
            long start = System.nanoTime();
            for (int entry = 1; entry <= count; entry++) {
                entries.use(cache, entry);
                if (entry % FEW == 0) {
                    cache.flush();
                }
            }
            double fillMillis = (System.nanoTime() - start) / 1e6;
            long heapBytes = Heap.liveBytes() - heapBefore;
            SplittableRandom random = new SplittableRandom(seed);
            start = System.nanoTime();
            for (int lookUp = 0; lookUp < LOOK_UPS; lookUp++) {
                if (!entries.use(cache, 1 + random.nextInt(count))) {
                    throw new SandboxException("The cache has lost an entry");
                }
            }
            return new Cost(fillMillis, heapBytes, (System.nanoTime() - start) / 1e3 / LOOK_UPS);
        } finally {
            Directories.delete(directory);
        }
    }

    private static boolean page(NodeCache cache, int entry) throws IOException {
        List<Long> fetches = new ArrayList<>();
        cache.blocks()
                .open(
                        location(entry),
                        file(entry),
                        (position, _, _, _) -> fetches.add(position),
                        cache.counters(),
                        WriteAllowance.UNLIMITED)
                .readFully(0, ByteBuffer.allocate(FILE_BYTES));
        return fetches.isEmpty();
    }

    private static boolean range(NodeCache cache, int entry) {
        RangeRead<Object, Object> read = cache.scans()
                .open(
                        new ScanRange(file(entry), 0, FILE_BYTES, SCOPE, 100, Pruning.NONE),
                        new ScanFilter(new FilterIds(SCOPE, true, List.of()), true, true, 1, null),
                        List.of(),
                        Optional::empty,
                        cache.counters(),
                        WriteAllowance.UNLIMITED);
        if (read instanceof Learning<Object, Object> learning) {
            learning.addCandidate(entry % 100);
            learning.endBatch(100);
            learning.finish();
        }
        return read instanceof Hit;
    }

    /** Each use is a run in another query, so a filter that the cache knows is admitted. */
    private static boolean filter(NodeCache cache, int entry) {
        Term term = new Term.Opaque(Fingerprint.of("condition").add(entry).build());
        return cache.filters()
                .plan(new FilterPlanner.Scan("table", SCOPE, List.of(term), System.nanoTime()), Admission.DEFAULT)
                .whole();
    }

    private static FileVersion file(int entry) {
        return FileVersion.writeOnce(new StorageScope(SCOPE, false), location(entry), FILE_BYTES);
    }

    private static String location(int entry) {
        return "s3://lake/table/data/" + entry + ".parquet";
    }

    private static double growth(List<Cost> few, List<Cost> many, ToDoubleFunction<Cost> value) {
        return Statistics.median(many, value) / Statistics.median(few, value);
    }

    private static Map<String, Object> row(String entries, List<Cost> costs) {
        Map<String, Object> row = new LinkedHashMap<>(Map.of("entries", entries));
        row.put("fill ms", Statistics.median(costs, Cost::fillMillis));
        row.put("heap MB", Statistics.median(costs, Cost::heapBytes) / 1e6);
        row.put("look-up µs", Statistics.median(costs, Cost::lookUpMicros));
        return row;
    }
}
