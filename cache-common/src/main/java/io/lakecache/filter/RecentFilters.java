package io.lakecache.filter;

import com.google.common.collect.Sets;
import io.lakecache.key.Fingerprint;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filters that have lately run on one table, and those among them and their parts that were admitted. */
final class RecentFilters {
    private static final int MAX_FILTERS = 256;
    private static final long EARLIER_PROCESS = Long.MIN_VALUE;

    /** Each with the first query that ran it. Both are in order of use, the latest last. */
    private final Map<Set<Fingerprint>, Long> run = new LinkedHashMap<>();

    private final Map<Set<Fingerprint>, Long> admitted = new LinkedHashMap<>();

    /** Both return whether the filter is new. */
    boolean noteRun(Set<Fingerprint> filter, long query) {
        return touch(run, filter, query);
    }

    boolean noteAdmitted(Set<Fingerprint> filter) {
        return touch(admitted, filter, EARLIER_PROCESS);
    }

    /** The latest first. */
    List<Set<Fingerprint>> admitted() {
        List<Set<Fingerprint>> filters = new ArrayList<>(admitted.keySet());
        Collections.reverse(filters);
        return filters;
    }

    /**
     * The part of a filter that is most likely to stay, of those that were admitted before or have been part of enough other
     * filters. A dashboard's panels all share the time window of the moment, so size alone would choose that.
     *
     * @param runsNeeded for a part, this run included
     * @param windows the terms that are intervals
     */
    Set<Fingerprint> recurringPart(
            Set<Fingerprint> filter, long query, ToIntFunction<Set<Fingerprint>> runsNeeded, Set<Fingerprint> windows) {
        Map<Set<Fingerprint>, Integer> shared = new LinkedHashMap<>();
        run.forEach((other, firstQuery) -> {
            if (firstQuery != query && !Collections.disjoint(filter, other)) {
                shared.merge(Sets.intersection(filter, other).immutableCopy(), 1, Integer::sum);
            }
        });
        List<Set<Fingerprint>> parts = Stream.concat(
                        admitted().stream()
                                .filter(filter::containsAll)
                                .filter(part -> runsNeeded.applyAsInt(part) < Integer.MAX_VALUE),
                        shared.keySet().stream().filter(part -> 1 + runs(part, shared) >= runsNeeded.applyAsInt(part)))
                .distinct()
                .toList();
        return parts.stream()
                .filter(part ->
                        parts.stream().noneMatch(other -> other.size() > part.size() && other.containsAll(part)))
                .max(Comparator.<Set<Fingerprint>>comparingInt(
                                part -> Sets.difference(part, windows).size())
                        .thenComparingLong(this::age)
                        .thenComparingInt(Set::size))
                .orElse(Set.of());
    }

    /** How many filters have run since the earliest that has this part. One that has outlasted them all is the oldest. */
    private long age(Set<Fingerprint> part) {
        long later = run.keySet().stream()
                .dropWhile(filter -> !filter.containsAll(part))
                .count();
        return later == 0 ? Long.MAX_VALUE : later;
    }

    /** Ids only: no constant of a filter reaches the disk. */
    ByteBuffer encode() {
        ByteBuffer buffer = ByteBuffer.allocate(Stream.of(run, admitted)
                .flatMap(filters -> filters.keySet().stream())
                .mapToInt(filter -> 2 + filter.size() * Fingerprint.BYTES)
                .sum());
        run.keySet().forEach(filter -> write(buffer.put((byte) 0), filter));
        admitted.keySet().forEach(filter -> write(buffer.put((byte) 1), filter));
        return buffer.flip();
    }

    static RecentFilters decode(byte @Nullable [] stored) {
        RecentFilters filters = new RecentFilters();
        for (ByteBuffer buffer = ByteBuffer.wrap(stored == null ? new byte[0] : stored); buffer.hasRemaining(); ) {
            Map<Set<Fingerprint>, Long> target = buffer.get() == 0 ? filters.run : filters.admitted;
            Fingerprint[] terms = new Fingerprint[buffer.get()];
            Arrays.setAll(terms, term -> Fingerprint.read(buffer));
            target.put(Set.of(terms), EARLIER_PROCESS);
        }
        return filters;
    }

    private static void write(ByteBuffer buffer, Set<Fingerprint> filter) {
        buffer.put((byte) filter.size());
        filter.forEach(term -> term.write(buffer));
    }

    private static int runs(Set<Fingerprint> part, Map<Set<Fingerprint>, Integer> shared) {
        return shared.entrySet().stream()
                .filter(other -> other.getKey().containsAll(part))
                .mapToInt(Map.Entry::getValue)
                .sum();
    }

    private static boolean touch(Map<Set<Fingerprint>, Long> filters, Set<Fingerprint> filter, long query) {
        Long first = filters.remove(filter);
        filters.put(filter, first == null ? query : first);
        if (filters.size() > MAX_FILTERS) {
            filters.remove(filters.keySet().iterator().next());
        }
        return first == null;
    }
}
