package io.lakecache.filter;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import org.jspecify.annotations.Nullable;

/** The values between two bounds, either of which may be missing. */
public record Interval(
        @Nullable Value low, boolean lowIncluded, @Nullable Value high, boolean highIncluded) {
    public static final Interval ALL = new Interval(null, false, null, false);

    public static Interval point(Value value) {
        return new Interval(value, true, value, true);
    }

    /** Guava's type stays in this package: on Trino, the code that describes filters sees the engine's copy of it. */
    Range<Value> toRange() {
        BoundType from = lowIncluded ? BoundType.CLOSED : BoundType.OPEN;
        BoundType to = highIncluded ? BoundType.CLOSED : BoundType.OPEN;
        if (low == null) {
            return high == null ? Range.all() : Range.upTo(high, to);
        }
        return high == null ? Range.downTo(low, from) : Range.range(low, from, high, to);
    }
}
