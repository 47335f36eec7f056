package io.lakecache.filter;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import io.lakecache.key.Fingerprint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What holds of every row that a filter keeps. It may fail to see that a term follows, but never errs the other way. */
public final class Premises {
    private static final int MAX_BRANCHES = 16;

    /** Engines turn a list of consecutive integers into a range. */
    private static final int MAX_RUN = 1_000;

    private final List<List<List<Term>>> written = new ArrayList<>();
    private final Set<Fingerprint> ids = new HashSet<>();
    private final Map<Fingerprint, Values> bySubject = new HashMap<>();

    private record Values(ImmutableRangeSet<Value> ranges, boolean nullAllowed) {}

    public Premises(Collection<Term> conjuncts) {
        for (Term term : conjuncts) {
            ids.add(term.id());
            if (term instanceof Term.AnyOf anyOf) {
                written.add(anyOf.branches());
            }
            if (term instanceof Term.OneOf oneOf) {
                bySubject.merge(
                        oneOf.subject(),
                        new Values(oneOf.values(), oneOf.nullAllowed()),
                        (left, right) -> new Values(
                                left.ranges().intersection(right.ranges()), left.nullAllowed() && right.nullAllowed()));
            }
        }
    }

    /** The values that a subject can have, if they are at most {@code limit}, and null is not among them. */
    public Optional<List<Value>> points(Fingerprint subject, int limit) {
        Values values = bySubject.get(subject);
        if (values == null || values.nullAllowed()) {
            return Optional.empty();
        }
        List<Range<Value>> pieces = values.ranges().asRanges().stream()
                .flatMap(range -> pieces(range, MAX_RUN))
                .limit(limit + 1L)
                .toList();
        return pieces.size() <= limit
                        && pieces.stream()
                                .allMatch(piece ->
                                        piece.hasLowerBound() && piece.equals(Range.singleton(piece.lowerEndpoint())))
                ? Optional.of(pieces.stream().map(Range::lowerEndpoint).toList())
                : Optional.empty();
    }

    /** Each is a few branches, one of which holds. Engines turn {@code x = 1 OR x = 2} into a list or a range. */
    List<List<List<Term>>> alternatives() {
        Stream<List<List<Term>>> lists = bySubject.entrySet().stream()
                .filter(values -> !values.getValue().nullAllowed()
                        && values.getValue().ranges().asRanges().size() <= MAX_BRANCHES)
                .map(values -> values.getValue().ranges().asRanges().stream()
                        .flatMap(range -> pieces(range, MAX_BRANCHES))
                        .map(piece -> List.<Term>of(Term.OneOf.ofRanges(values.getKey(), List.of(piece), false)))
                        .toList());
        return Stream.concat(written.stream(), lists)
                .filter(branches -> branches.size() > 1 && branches.size() <= MAX_BRANCHES)
                .toList();
    }

    private static Stream<Range<Value>> pieces(Range<Value> range, int maxRun) {
        if (!range.hasLowerBound()
                || !range.hasUpperBound()
                || range.lowerEndpoint().asInteger().isEmpty()) {
            return Stream.of(range);
        }
        long low = range.lowerEndpoint().asInteger().orElseThrow();
        long high = range.upperEndpoint().asInteger().orElseThrow();
        return LongMath.saturatedSubtract(high, low) > maxRun
                ? Stream.of(range)
                : LongStream.rangeClosed(low, high)
                        .mapToObj(Value::of)
                        .filter(range)
                        .map(Range::singleton);
    }

    /** {@code definitions} gives the term of an id, if it is still known. */
    boolean imply(Set<Fingerprint> filter, Function<Fingerprint, @Nullable Term> definitions) {
        return filter.stream().allMatch(id -> ids.contains(id) || imply(definitions.apply(id)));
    }

    private boolean imply(@Nullable Term term) {
        if (term == null || ids.contains(term.id())) {
            return term != null;
        }
        if (term instanceof Term.OneOf wider) {
            Values own = bySubject.get(wider.subject());
            return own != null
                    && (wider.nullAllowed() || !own.nullAllowed())
                    && wider.values().enclosesAll(own.ranges());
        }
        return term instanceof Term.AnyOf anyOf
                && anyOf.branches().stream().anyMatch(branch -> branch.stream().allMatch(this::imply));
    }
}
