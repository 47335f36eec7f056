package io.lakecache.scan;

import io.lakecache.predicate.Matches;
import org.jspecify.annotations.Nullable;

/** How to read one range. */
public sealed interface RangeRead<S, C> permits RangeRead.Stock, RangeRead.Skip, Learning, Hit {
    /** What is known of the range so far. */
    @Nullable
    Matches matches();

    /** Whether reading on still adds to the caches. */
    default boolean isCollecting() {
        return false;
    }

    /** Read as the engine would without us. */
    record Stock<S, C>(@Nullable Matches matches) implements RangeRead<S, C> {}

    /** No row is wanted: do not open the file. */
    record Skip<S, C>(@Nullable Matches matches) implements RangeRead<S, C> {}
}
