package io.lakecache.filter;

import com.google.common.collect.BoundType;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import io.lakecache.key.Fingerprint;
import java.util.List;

/** One conjunct of a filter. Terms with equal ids are true on the same rows. */
public sealed interface Term {
    /** Engines describe what is nested deeper than this as opaque. */
    int MAX_DEPTH = 4;

    Fingerprint id();

    /** How many intervals and opaque conditions it is made of. */
    default int parts() {
        return this instanceof AnyOf anyOf
                ? anyOf.branches().stream()
                        .flatMap(List::stream)
                        .mapToInt(Term::parts)
                        .sum()
                : this instanceof OneOf oneOf ? oneOf.values().asRanges().size() : 1;
    }

    /** A condition of which nothing is known but its identity. */
    record Opaque(Fingerprint id) implements Term {}

    /** True where an expression, the subject, has one of some values. */
    record OneOf(Fingerprint id, Fingerprint subject, ImmutableRangeSet<Value> values, boolean nullAllowed)
            implements Term {
        /** The intervals must not overlap. */
        public static OneOf of(Fingerprint subject, List<Interval> intervals, boolean nullAllowed) {
            return ofRanges(subject, intervals.stream().map(Interval::toRange).toList(), nullAllowed);
        }

        static OneOf ofRanges(Fingerprint subject, List<Range<Value>> ranges, boolean nullAllowed) {
            ImmutableRangeSet<Value> values = ImmutableRangeSet.copyOf(ranges);
            Fingerprint.Builder id = Fingerprint.of("one of").add(subject).add(nullAllowed);
            for (Range<Value> range : values.asRanges()) {
                id.add(range.hasLowerBound()).add(range.hasUpperBound());
                if (range.hasLowerBound()) {
                    id.add(range.lowerBoundType() == BoundType.CLOSED)
                            .add(range.lowerEndpoint().bytes());
                }
                if (range.hasUpperBound()) {
                    id.add(range.upperBoundType() == BoundType.CLOSED)
                            .add(range.upperEndpoint().bytes());
                }
            }
            return new OneOf(id.build(), subject, values, nullAllowed);
        }

        public boolean isNullCheck() {
            return values.encloses(Range.all());
        }

        /** Open at both ends, as {@code <>} and {@code NOT IN} are. */
        public boolean excludesPoints() {
            return !values.isEmpty() && values.span().equals(Range.all());
        }

        /** An interval, like the time window of a dashboard. */
        public boolean isWindow() {
            return values.asRanges().size() == 1
                    && !(values.span().hasLowerBound()
                            && values.span()
                                    .equals(Range.singleton(values.span().lowerEndpoint())));
        }
    }

    /** True where all the terms of any one branch are. */
    record AnyOf(Fingerprint id, List<List<Term>> branches) implements Term {
        public static AnyOf of(List<List<Term>> branches) {
            return new AnyOf(
                    Fingerprint.of("any of")
                            .addUnordered(branches.stream()
                                    .map(branch -> Fingerprint.of("all of")
                                            .addUnordered(branch.stream()
                                                    .map(Term::id)
                                                    .toList())
                                            .build())
                                    .toList())
                            .build(),
                    branches);
        }
    }
}
