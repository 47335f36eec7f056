package io.lakecache.filter;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, among a table's learnt filters, those that are true wherever a scan's filter is. Serves one scan. */
final class Covers {
    private static final int MAX_COVERS = 6;
    private static final int MAX_CASES = 48;

    private final List<Set<Fingerprint>> learnt;
    private final Function<Fingerprint, @Nullable Term> definitions;
    private int casesLeft = MAX_CASES;

    /** {@code learnt} has the latest first. */
    Covers(List<Set<Fingerprint>> learnt, Function<Fingerprint, @Nullable Term> definitions) {
        // A filter of more terms probably leaves fewer rows.
        this.learnt = learnt.stream()
                .sorted(Comparator.comparingInt(filter -> -filter.size()))
                .toList();
        this.definitions = definitions;
    }

    List<FilterPlan.Wider> of(List<Term> conjuncts, Set<Fingerprint> target) {
        Premises all = new Premises(conjuncts);
        List<Term> targetTerms =
                conjuncts.stream().filter(term -> target.contains(term.id())).toList();
        Premises ofTarget = new Premises(targetTerms);
        Map<Boolean, List<Set<Fingerprint>>> implied =
                learnt.stream().collect(Collectors.partitioningBy(filter -> all.imply(filter, definitions)));
        Stream<FilterPlan.Wider> single = requireNonNull(implied.get(true)).stream()
                .filter(filter -> !filter.equals(target))
                .limit(MAX_COVERS)
                .map(filter -> new FilterPlan.Wider(List.of(filter), ofTarget.imply(filter, definitions)));
        Optional<FilterPlan.Wider> union = byCases(conjuncts, all.alternatives(), requireNonNull(implied.get(false)))
                .map(filters -> new FilterPlan.Wider(List.copyOf(filters), targetTerms.size() == conjuncts.size()));
        return Stream.concat(single, union.stream()).toList();
    }

    /**
     * Splits the filter by one of its alternatives, and finds a cover for each case. A case may have to be split again,
     * since Trino turns {@code a OR b AND c} into {@code (a OR b) AND (a OR c)}.
     */
    private Optional<Set<Set<Fingerprint>>> byCases(
            List<Term> known, List<List<List<Term>>> alternatives, List<Set<Fingerprint>> filters) {
        for (int split = 0; split < alternatives.size() && !filters.isEmpty(); split++) {
            Set<Set<Fingerprint>> found = new LinkedHashSet<>();
            List<List<List<Term>>> rest = alternatives.subList(split + 1, alternatives.size());
            if (alternatives.get(split).stream()
                    .allMatch(branch -> cover(
                                    Stream.concat(known.stream(), branch.stream())
                                            .toList(),
                                    rest,
                                    filters)
                            .map(found::addAll)
                            .isPresent())) {
                return Optional.of(found);
            }
        }
        return Optional.empty();
    }

    private Optional<Set<Set<Fingerprint>>> cover(
            List<Term> known, List<List<List<Term>>> alternatives, List<Set<Fingerprint>> filters) {
        if (casesLeft-- <= 0) {
            return Optional.empty();
        }
        Premises premises = new Premises(known);
        return filters.stream()
                .filter(filter -> premises.imply(filter, definitions))
                .findFirst()
                .map(Set::of)
                .or(() -> byCases(known, alternatives, filters));
    }
}
