package io.lakecache.insight;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counts;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** The filters that a coordinator or driver has planned most often, in its memory alone. */
public final class FilterLog {
    private static final int MAX_FILTERS = 2_000;

    private final Cache<Key, Entry> filters = Caffeine.newBuilder()
            .maximumSize(MAX_FILTERS)
            .executor(Runnable::run)
            .build();

    private record Key(ScannedTable table, Fingerprint filter) {}

    /** The number is random: a hash would let anyone who sees it try out literals. */
    private record Entry(long number, FilterFacts facts, long runs, Instant lastRun) {}

    /** Counts a run, and returns the number under which the nodes count what the caches do for it. */
    public long note(ScannedTable table, Fingerprint filter, Supplier<FilterFacts> facts) {
        return requireNonNull(filters.asMap()
                        .compute(
                                new Key(table, filter),
                                (key, known) -> known == null
                                        ? new Entry(
                                                ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE),
                                                facts.get(),
                                                1,
                                                Instant.now())
                                        : new Entry(known.number(), known.facts(), known.runs() + 1, Instant.now())))
                .number();
    }

    /** {@code counts} are the whole cluster's, by number. Those that have saved most come first. */
    public List<ObservedFilter> observed(Map<Long, Counts> counts) {
        return filters.asMap().values().stream()
                .map(entry -> new ObservedFilter(
                        entry.facts(), entry.runs(), entry.lastRun(), counts.getOrDefault(entry.number(), Counts.NONE)))
                .filter(filter -> filter.facts().conditions() > 0 || filter.hits() > 0)
                .sorted(Comparator.comparingLong(ObservedFilter::savedMillis)
                        .thenComparingLong(ObservedFilter::runs)
                        .reversed())
                .toList();
    }
}
