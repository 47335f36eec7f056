package io.lakecache.filter;

import io.lakecache.key.Fingerprint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The filters under which a scan consults the caches. Each is a set of terms' ids, and is true wherever the scan's own is.
 *
 * @param scope the engine and the session state that give the terms their meaning
 * @param target those of the scan's own terms to learn; empty if none has run often enough
 * @param whole whether the target is the scan's whole filter
 */
public record FilterPlan(Fingerprint scope, Set<Fingerprint> target, boolean whole, List<Wider> wider) {
    /** Learnt filters, one of which is true on every row that the scan wants, and perhaps on every row of the target. */
    public record Wider(List<Set<Fingerprint>> filters, boolean holdsTarget) {}

    /**
     * {@code current} gives the id under which a term is cached now. That of a join holds its keys, and is empty if they
     * cannot be had: the filters are then those without it.
     */
    public FilterIds ids(Function<Fingerprint, Optional<Fingerprint>> current) {
        Function<Set<Fingerprint>, Optional<Fingerprint>> id = terms -> Optional.of(terms.stream()
                        .flatMap(term -> current.apply(term).stream())
                        .toList())
                .filter(ids -> !ids.isEmpty())
                .map(ids -> id(scope, ids));
        List<FilterIds.Cover> covers = new ArrayList<>();
        for (Wider cover : wider) {
            List<Fingerprint> filters = cover.filters().stream()
                    .flatMap(filter -> id.apply(filter).stream())
                    .toList();
            if (filters.size() == cover.filters().size()) {
                covers.add(new FilterIds.Cover(filters, cover.holdsTarget()));
            }
        }
        return new FilterIds(id.apply(target).orElse(null), whole, List.copyOf(covers));
    }

    /** For a scan that only a key index or cached aggregates may serve. */
    public static FilterPlan none(Fingerprint scope) {
        return new FilterPlan(scope, Set.of(), true, List.of());
    }

    /** The order of the terms does not matter, nor does a repeated one. */
    public static Fingerprint id(Fingerprint scope, Collection<Fingerprint> terms) {
        return Fingerprint.of("filter").add(scope).addUnordered(terms).build();
    }
}
