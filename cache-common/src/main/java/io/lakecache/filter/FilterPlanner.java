package io.lakecache.filter;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.math.IntMath;
import io.lakecache.config.Admission;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.store.DiskStore;
import io.lakecache.store.MemoryStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Decides, from what has run on a table before, which part of a filter to learn and which learnt filters serve it. */
public final class FilterPlanner {
    /** A filter of more conjuncts serves only itself. */
    private static final int MAX_TERMS = 64;

    private static final int MAX_TABLES = 128;
    private static final int RANGE_BYTES = 160;
    private static final int TYPICAL_LIST_BYTES = 32 << 10;

    private final FilterHistory history;
    private final DiskStore disk;
    private final MemoryStore<Term> definitions;
    private final Cache<Fingerprint, RecentFilters> tables = Caffeine.newBuilder()
            .maximumSize(MAX_TABLES)
            .executor(Runnable::run)
            .build();
    private final Set<Fingerprint> unsaved = ConcurrentHashMap.newKeySet();

    /**
     * One scan of a table.
     *
     * @param scope the engine and the session state that give the terms their meaning
     * @param query tells the scans of one query from those of the next
     */
    public record Scan(String table, Fingerprint scope, List<Term> conjuncts, long query) {
        Set<Fingerprint> ids() {
            return conjuncts.stream().map(Term::id).collect(Collectors.toUnmodifiableSet());
        }

        Set<Fingerprint> windows() {
            return conjuncts.stream()
                    .filter(FilterPlanner::isWindow)
                    .map(Term::id)
                    .collect(Collectors.toUnmodifiableSet());
        }

        public Fingerprint id() {
            return FilterPlan.id(scope, ids());
        }
    }

    public FilterPlanner(FilterHistory history, DiskStore disk, Limit memory) {
        this.history = history;
        this.disk = disk;
        this.definitions = new MemoryStore<>(memory, FilterPlanner::sizeBytes);
    }

    /** Counts a run of the scan's filter. */
    public FilterPlan plan(Scan scan, Admission admission) {
        Set<Fingerprint> whole = scan.ids();
        if (whole.size() > MAX_TERMS) {
            return planAlone(scan, admission);
        }
        boolean repeated = history.admit(scan.table(), scan.id(), scan.query(), admission);
        RecentFilters recent = recent(scan);
        Set<Fingerprint> target;
        List<Set<Fingerprint>> learnt;
        synchronized (recent) {
            target = repeated
                    ? whole
                    : recent.recurringPart(
                            whole, scan.query(), part -> runsNeeded(scan, part, admission), scan.windows());
            learnt = recent.admitted();
            note(scan, recent, target);
        }
        return new FilterPlan(
                scan.scope(),
                target,
                target.equals(whole),
                new Covers(learnt, definitions::find).of(scan.conjuncts(), target));
    }

    /** As {@link #plan}, for a scan that must be read under its whole filter or not through the caches. */
    public FilterPlan planAlone(Scan scan, Admission admission) {
        boolean repeated = history.admit(scan.table(), scan.id(), scan.query(), admission);
        return new FilterPlan(scan.scope(), repeated ? scan.ids() : Set.of(), repeated, List.of());
    }

    /** Admits the whole filter at once, as a warm-up asks. */
    public FilterPlan promote(Scan scan, Admission admission) {
        history.promote(scan.table(), scan.id(), admission);
        if (scan.ids().size() <= MAX_TERMS) {
            RecentFilters recent = recent(scan);
            synchronized (recent) {
                note(scan, recent, scan.ids());
            }
        }
        return new FilterPlan(scan.scope(), scan.ids(), true, List.of());
    }

    public long memoryBytes() {
        return definitions.usedBytes();
    }

    /** Beside a moving window, the rest is likely to stay. Other filters share terms by chance, so they need a run more. */
    private static int runsNeeded(Scan scan, Set<Fingerprint> part, Admission admission) {
        if (scan.conjuncts().stream()
                .filter(term -> part.contains(term.id()))
                .allMatch(term -> term instanceof Term.OneOf oneOf && oneOf.isNullCheck())) {
            return Integer.MAX_VALUE;
        }
        boolean moving = scan.conjuncts().stream().allMatch(term -> part.contains(term.id()) || isWindow(term));
        return IntMath.saturatedAdd(admission.minRuns(), moving ? 0 : 1);
    }

    private static boolean isWindow(Term term) {
        return term instanceof Term.OneOf oneOf && oneOf.isWindow();
    }

    private void note(Scan scan, RecentFilters recent, Set<Fingerprint> target) {
        boolean changed = recent.noteRun(scan.ids(), scan.query());
        if (!target.isEmpty()) {
            changed |= recent.noteAdmitted(target);
            scan.conjuncts().stream()
                    .filter(term -> target.contains(term.id()) && !(term instanceof Term.Opaque))
                    .forEach(term -> definitions.put(term.id(), term));
        }
        Fingerprint key = key(scan);
        if (changed && unsaved.add(key)) {
            disk.writeLater(
                    key,
                    TYPICAL_LIST_BYTES,
                    () -> {
                        synchronized (recent) {
                            unsaved.remove(key);
                            return recent.encode();
                        }
                    },
                    () -> {
                        unsaved.remove(key);
                        disk.recordUse(key, FilterHistory.NANOS_PER_BYTE);
                    });
        }
    }

    private RecentFilters recent(Scan scan) {
        return requireNonNull(tables.get(key(scan), key -> RecentFilters.decode(disk.read(key))));
    }

    private static Fingerprint key(Scan scan) {
        return Fingerprint.of("recent filters")
                .add(scan.table())
                .add(scan.scope())
                .build();
    }

    private static long sizeBytes(Term term) {
        if (term instanceof Term.OneOf oneOf) {
            return oneOf.values().asRanges().stream()
                    .mapToLong(range -> RANGE_BYTES
                            + (range.hasLowerBound()
                                    ? 2L * range.lowerEndpoint().bytes().length
                                    : 0))
                    .sum();
        }
        return term instanceof Term.AnyOf anyOf
                ? anyOf.branches().stream()
                        .flatMap(List::stream)
                        .mapToLong(part -> RANGE_BYTES + sizeBytes(part))
                        .sum()
                : 0;
    }
}
