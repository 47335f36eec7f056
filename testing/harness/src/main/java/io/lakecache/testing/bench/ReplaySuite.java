package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.store.BenefitOrder;
import io.lakecache.store.EntryUsed;
import io.lakecache.store.EvictionPolicy;
import io.lakecache.store.SegmentedLru;
import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Statistics;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Replays the uses of cache entries under several eviction policies, and compares the time that each would save. */
final class ReplaySuite {
    private static final List<Integer> CAPACITY_PERCENTS = List.of(5, 20, 50);
    private static final String OURS = "time per byte";
    private static final String PLAIN = "LRU";

    private record Use(long key, int bytes, double nanosPerByte) {
        double nanos() {
            return bytes * nanosPerByte;
        }
    }

    private ReplaySuite() {}

    /** Takes every flight recording in the directory, and two traces drawn from the seed. */
    static Report run(Path recordings, long seed) throws IOException {
        Map<String, List<Use>> traces =
                new TreeMap<>(Map.of("drawn: Zipf", draw(seed, 0), "drawn: drifting", draw(seed, 1)));
        try (DirectoryStream<Path> files = Files.newDirectoryStream(recordings, "*.jfr")) {
            for (Path file : files) {
                traces.put(file.getFileName().toString(), read(file));
            }
        }
        List<Map<String, Object>> rows = new ArrayList<>();
        List<Double> gains = new ArrayList<>();
        traces.forEach((name, trace) -> CAPACITY_PERCENTS.forEach(percent -> {
            Map<String, Double> saved = compare(trace, percent);
            Map<String, Object> row = new LinkedHashMap<>();
            row.put("trace", name);
            row.put("capacity, %", percent);
            row.putAll(saved);
            rows.add(row);
            gains.add(requireNonNull(saved.get(OURS)) / Math.max(1, requireNonNull(saved.get(PLAIN))));
        }));
        return new Report(
                "Time saved, in % of what an unbounded cache saves",
                rows,
                List.of(Report.Figure.atLeast(
                        "ours over LRU, geometric mean", Statistics.geometricMean(gains, gain -> gain), 1)),
                List.of());
    }

    private static Map<String, Double> compare(List<Use> trace, int percent) {
        long allBytes = trace.stream().collect(Collectors.toMap(Use::key, Use::bytes, Math::max)).values().stream()
                .mapToLong(bytes -> bytes)
                .sum();
        long capacity = allBytes * percent / 100;
        Set<Long> seen = new HashSet<>();
        double best = saved(trace, use -> !seen.add(use.key()));
        Cache<Long, Use> tinyLfu = Caffeine.newBuilder()
                .maximumWeight(capacity)
                .weigher((Long _, Use use) -> use.bytes())
                .executor(Runnable::run)
                .build();
        Map<String, Double> saved = new LinkedHashMap<>();
        // Without a protected segment, it is plain LRU.
        saved.put(PLAIN, saved(trace, cache(lru(0), capacity, false)));
        saved.put("segmented LRU", saved(trace, cache(lru(capacity), capacity, false)));
        saved.put("W-TinyLFU", saved(trace, use -> tinyLfu.asMap().putIfAbsent(use.key(), use) != null));
        saved.put(OURS, saved(trace, cache(new BenefitOrder<>(), capacity, true)));
        saved.replaceAll((_, nanos) -> 100 * nanos / best);
        return saved;
    }

    private static EvictionPolicy<Long> lru(long capacity) {
        EvictionPolicy<Long> policy = new SegmentedLru<>();
        policy.resize(capacity);
        return policy;
    }

    private static Predicate<Use> cache(EvictionPolicy<Long> policy, long capacity, boolean countFirstUse) {
        return use -> {
            boolean hit = policy.contains(use.key());
            policy.addIfAbsent(use.key(), use.bytes());
            if (hit || countFirstUse) {
                policy.recordUse(use.key(), use.nanosPerByte());
            }
            while (policy.totalBytes() > capacity) {
                policy.remove(policy.coldest().orElseThrow());
            }
            return hit;
        };
    }

    private static double saved(List<Use> trace, Predicate<Use> isHit) {
        return trace.stream().filter(isHit).mapToDouble(Use::nanos).sum();
    }

    private static List<Use> read(Path recording) throws IOException {
        return RecordingFile.readAllEvents(recording).stream()
                .filter(event -> event.getEventType().getName().equals(EntryUsed.NAME))
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> new Use(
                        event.getLong("key"), Math.toIntExact(event.getLong("bytes")), event.getDouble("nanosPerByte")))
                .toList();
    }

    /** Sizes span four orders of magnitude and costs one, independently. With drift, the popular entries change. */
    private static List<Use> draw(long seed, int drift) {
        Random random = new Random(seed);
        List<Use> entries = LongStream.range(0, 5_000)
                .mapToObj(key -> {
                    int bytes = (int) Math.pow(10, random.nextDouble(3, 7));
                    return new Use(key, bytes, Math.pow(10, random.nextDouble(7, 8)) / bytes);
                })
                .toList();
        return IntStream.range(0, 200_000)
                .mapToObj(use ->
                        entries.get(((int) Math.pow(entries.size(), random.nextDouble()) + drift * (use / 20_000) * 500)
                                % entries.size()))
                .toList();
    }
}
