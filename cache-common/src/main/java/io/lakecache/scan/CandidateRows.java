package io.lakecache.scan;

import com.google.common.base.Suppliers;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Matches;
import io.lakecache.rows.CachedColumn;
import io.lakecache.rows.RowCache;
import io.lakecache.rows.RowCollector;
import io.lakecache.rows.ScanColumn;
import io.lakecache.store.Tiers;
import io.lakecache.store.WriteAllowance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the cached values of a range's candidates, for the columns of one scan. {@code newEntries} is asked only when there is one to store. */
record CandidateRows<S, C>(
        RowCache cache,
        ScanRange range,
        ScanFilter filter,
        List<ScanColumn<S, C>> columns,
        WriteAllowance allowance,
        Supplier<Tiers> newEntries) {
    CandidateRows(
            RowCache cache,
            ScanRange range,
            ScanFilter filter,
            List<ScanColumn<S, C>> columns,
            WriteAllowance allowance) {
        this(
                cache,
                range,
                filter,
                columns,
                allowance,
                Suppliers.memoize(() -> range.isSmall() && filter.warming() == null && !allowance.takeSmallRange()
                        ? Tiers.MEMORY
                        : range.tiers(filter)));
    }

    /** Null for a column that has not been collected. {@code parts} are the entries of which the matches are the union. */
    List<@Nullable CachedColumn<C>> load(Matches matches, List<Matches> parts) {
        List<@Nullable CachedColumn<C>> cached = load(matches);
        if (parts.size() < 2 || !filter.useRows() || !cached.contains(null)) {
            return cached;
        }
        merge(matches, parts.stream().filter(part -> part.candidateCount() > 0).toList(), cached);
        return load(matches);
    }

    /** Collects the columns for which {@code cached} has null. */
    RowCollector<S, C> collect(List<@Nullable CachedColumn<C>> cached) {
        if (!filter.useRows() || !cached.contains(null)) {
            return collectNothing();
        }
        List<@Nullable ScanColumn<S, C>> wanted = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            wanted.add(cached.get(column) == null ? columns.get(column) : null);
        }
        return cache.collect(wanted, newEntries.get().within(allowance));
    }

    RowCollector<S, C> collectNothing() {
        return cache.collect(Collections.nCopies(columns.size(), null), Tiers.MEMORY);
    }

    List<@Nullable CachedColumn<C>> none() {
        return Collections.nCopies(columns.size(), null);
    }

    Fingerprint id(Matches matches) {
        return Fingerprint.of("rows")
                .add(range.id())
                .add(matches.candidatesId())
                .buildBeside(range.file().id());
    }

    private List<@Nullable CachedColumn<C>> load(Matches matches) {
        return filter.useRows()
                ? cache.load(
                        id(matches),
                        columns,
                        range.tiers(filter),
                        matches.origin().nanos())
                : none();
    }

    /** Puts together, in the union's order, each missing column that all the parts have. */
    private void merge(Matches union, List<Matches> parts, List<@Nullable CachedColumn<C>> cached) {
        List<List<@Nullable CachedColumn<C>>> values =
                parts.stream().map(this::load).toList();
        int[] offsets = union.candidates();
        int[] sources = new int[offsets.length];
        int[] ranks = new int[offsets.length];
        for (int part = 0; part < parts.size(); part++) {
            int[] own = parts.get(part).candidates();
            for (int rank = 0, row = 0; rank < own.length; rank++) {
                while (offsets[row] < own[rank]) {
                    row++;
                }
                sources[row] = part;
                ranks[row] = rank;
            }
        }
        try (RowCollector<S, C> collector = collect(cached)) {
            for (int column = 0; column < columns.size(); column++) {
                List<CachedColumn<C>> ofParts = column(values, column);
                for (int row = 0;
                        ofParts.size() == parts.size() && cached.get(column) == null && row < offsets.length;
                        row++) {
                    C chunk = ofParts.get(sources[row]).chunks().get(ranks[row] / CachedColumn.CHUNK_ROWS);
                    collector.append(
                            column,
                            columns.get(column).format().values(chunk),
                            ranks[row] % CachedColumn.CHUNK_ROWS,
                            1);
                }
            }
            collector.publish(id(union), offsets.length, union.origin().nanos());
        }
    }

    private static <C> List<CachedColumn<C>> column(List<List<@Nullable CachedColumn<C>>> parts, int column) {
        return parts.stream()
                .flatMap(part -> Optional.ofNullable(part.get(column)).stream())
                .filter(values -> !values.isRefused())
                .toList();
    }
}
