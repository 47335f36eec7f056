package io.lakecache.scan;

import static java.util.Objects.requireNonNull;

import io.lakecache.filter.FilterIds;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.predicate.MatchRecorder;
import io.lakecache.predicate.Matches;
import io.lakecache.predicate.PredicateCache;
import io.lakecache.rows.CachedColumn;
import io.lakecache.rows.RowCollector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Picks the entry that serves one range best, or learns one. */
final class RangeChoice<S, C> {
    private final PredicateCache predicates;
    private final CandidateRows<S, C> rows;
    private final ScanRange range;
    private final ScanFilter filter;
    private final Counters counters;

    private enum Source {
        TARGET,
        /** The target's entry, in blocks of rows. */
        COARSE,
        /** Filters that are true wherever the target is. */
        AROUND_TARGET,
        /** Filters that are true wherever the scan's whole filter is. */
        AROUND_SCAN,
        /** A key index, for the keys that the scan's whole filter names. */
        INDEX
    }

    private record Option(Matches matches, List<Matches> parts, Source source) {
        RangeRead.Finding finding() {
            return new RangeRead.Finding(
                    matches,
                    source == Source.TARGET
                            ? RangeRead.Basis.TARGET
                            : source == Source.INDEX ? RangeRead.Basis.KEYS : RangeRead.Basis.COVER);
        }
    }

    RangeChoice(PredicateCache predicates, CandidateRows<S, C> rows, Counters counters) {
        this.predicates = predicates;
        this.rows = rows;
        this.range = rows.range();
        this.filter = rows.filter();
        this.counters = counters;
    }

    /** The index is asked, and so is {@code mayLearn}, only when the file would have to be read. */
    RangeRead<S, C> choose(Supplier<Optional<Matches>> index, BooleanSupplier mayLearn) {
        Fingerprint target = filter.ids().target();
        Matches exact = target == null ? null : predicates.load(range.key(target), range.tiers(filter));
        Option readable = null;
        List<@Nullable CachedColumn<C>> readableColumns = rows.none();
        for (Option option : options(target, exact)) {
            List<@Nullable CachedColumn<C>> cached =
                    option.matches().candidateCount() == 0 || option.source() == Source.COARSE
                            ? rows.none()
                            : rows.load(option.matches(), option.parts());
            if (option.matches().candidateCount() == 0 || cached.stream().allMatch(Hit::isServed)) {
                return serve(option, cached, exact == null ? target : null);
            }
            if (readable == null && (!range.pruning().counted() || prunesAlike(option.matches()))) {
                readable = option;
                readableColumns = cached;
            }
        }
        // Where rows are counted, an index can only rule out the whole range.
        Matches indexed = index.get()
                .filter(found ->
                        found.candidateCount() == 0 || (!range.pruning().counted() && found.skippedRows() > 0))
                .orElse(null);
        if (indexed != null
                && (readable == null
                        || indexed.candidateCount() < readable.matches().candidateCount())) {
            return serve(
                    new Option(indexed, List.of(), Source.INDEX),
                    rows.none(),
                    exact == null && filter.ids().whole() && indexed.candidateCount() > 0 ? target : null);
        }
        if (readable != null) {
            return serve(readable, readableColumns, exact == null ? target : null);
        }
        if (exact != null && exact.isUnselective()) {
            counters.increment(Counter.PREDICATE_UNSELECTIVE);
            return new RangeRead.Stock<>(new RangeRead.Finding(exact, RangeRead.Basis.TARGET));
        }
        counters.add(Counter.PREDICATE_MISSES, filter.ids().isEmpty() ? 0 : 1);
        return target != null && mayLearn.getAsBoolean() ? learn(target, null) : new RangeRead.Stock<>(null);
    }

    /** Those with the fewest candidates first. */
    private List<Option> options(@Nullable Fingerprint target, @Nullable Matches exact) {
        List<Option> options = new ArrayList<>();
        if (exact != null && !exact.isUnselective()) {
            options.add(new Option(exact, List.of(), Source.TARGET));
            if (filter.ids().whole()) {
                return options;
            }
        }
        Matches coarse = target != null && exact == null ? predicates.loadCoarse(range.key(target)) : null;
        if (coarse != null) {
            options.add(new Option(coarse, List.of(), Source.COARSE));
        }
        for (FilterIds.Cover cover : filter.ids().covers()) {
            List<Matches> parts = cover.filters().stream()
                    .flatMap(id ->
                            Optional.ofNullable(predicates.load(
                                            range.key(id), range.tiers(filter).local()))
                                    .stream())
                    .filter(part -> !part.isUnselective())
                    .toList();
            if (parts.size() == cover.filters().size()) {
                Matches.union(parts)
                        .ifPresent(union -> options.add(new Option(
                                union, parts, cover.holdsTarget() ? Source.AROUND_TARGET : Source.AROUND_SCAN)));
            }
        }
        options.sort(Comparator.comparingInt(option -> option.matches().candidateCount()));
        return options;
    }

    /** {@code unlearnt} is the target, if it has no entry yet: one is then derived from the rows as they are served. */
    private RangeRead<S, C> serve(
            Option option, List<@Nullable CachedColumn<C>> cached, @Nullable Fingerprint unlearnt) {
        Matches matches = option.matches();
        boolean derive = unlearnt != null && option.source() != Source.AROUND_SCAN;
        count(option, cached);
        if (matches.candidateCount() == 0) {
            if (derive) {
                predicates.put(
                        range.key(requireNonNull(unlearnt)),
                        matches,
                        rows.newEntries().get());
            }
            return new RangeRead.Skip<>(
                    derive ? new RangeRead.Finding(matches, RangeRead.Basis.TARGET) : option.finding());
        }
        Hit<S, C> hit = new Hit<>(
                option.finding(),
                prunesAlike(matches),
                rows.id(matches),
                cached,
                option.source() == Source.COARSE || option.source() == Source.INDEX
                        ? rows.collectNothing()
                        : rows.collect(cached));
        return derive ? learn(requireNonNull(unlearnt), hit) : hit;
    }

    private void count(Option option, List<@Nullable CachedColumn<C>> cached) {
        Matches matches = option.matches();
        counters.add(Counter.PREDICATE_HITS, option.source() == Source.INDEX ? 0 : 1);
        counters.add(Counter.SKIPPED_ROWS, matches.skippedRows());
        if (option.source() != Source.INDEX
                && (option.source() != Source.TARGET || !filter.ids().whole())) {
            counters.increment(
                    option.source() == Source.COARSE ? Counter.PREDICATE_COARSE_HITS : Counter.PREDICATE_WIDER_HITS);
        }
        long served = cached.stream().filter(Hit::isServed).count();
        if (matches.candidateCount() == 0 || served == cached.size()) {
            counters.add(Counter.SKIPPED_BYTES, range.length());
            counters.add(
                    Counter.SAVED_MICROS,
                    TimeUnit.NANOSECONDS.toMicros(matches.origin().nanos()));
        } else if (filter.useRows() && option.source() != Source.INDEX) {
            counters.increment(Counter.ROW_MISSES);
        }
        if (option.source() == Source.TARGET) {
            matches.count(counters);
        }
        if (matches.candidateCount() > 0 && (served > 0 || cached.isEmpty())) {
            counters.increment(served == cached.size() ? Counter.ROW_HITS : Counter.ROW_PARTIAL_HITS);
            counters.add(Counter.ROWS_SERVED, matches.candidateCount());
            counters.add(
                    Counter.ROW_BYTES_SERVED,
                    cached.stream()
                            .mapToLong(values -> values == null ? 0 : values.sizeBytes())
                            .sum());
        }
    }

    private Learning<S, C> learn(Fingerprint target, @Nullable Hit<S, C> base) {
        RowCollector<S, C> collector = rows.collect(rows.none());
        Matches.Origin inherited =
                base == null ? null : base.finding().matches().origin();
        MatchRecorder recorder = inherited == null
                ? new MatchRecorder(filter.maxSelectivity(), range.expectedRows(), range.pruning())
                : new MatchRecorder(inherited);
        return new Learning<>(recorder, collector, base, matches -> {
            if (!matches.isUnselective()) {
                if (base == null) {
                    matches.count(counters);
                }
                collector.publish(
                        rows.id(matches),
                        matches.candidateCount(),
                        matches.origin().nanos());
            }
            predicates.put(range.key(target), matches, rows.newEntries().get());
            counters.increment(matches.isUnselective() ? Counter.PREDICATE_GIVEN_UP : Counter.PREDICATE_LEARNT);
        });
    }

    private boolean prunesAlike(Matches matches) {
        return matches.origin().pruning().equals(range.pruning());
    }
}
