package io.lakecache.scan;

import io.lakecache.predicate.Matches;
import org.jspecify.annotations.Nullable;

/** How to read one range. */
public sealed interface RangeRead<S, C> permits RangeRead.Stock, RangeRead.Skip, Learning, Hit {
    /** What is known of the range so far. */
    @Nullable
    Finding finding();

    /** Whether reading on still adds to the caches. */
    default boolean isCollecting() {
        return false;
    }

    /** A range's candidates, and of which filter they are. */
    record Finding(Matches matches, Basis basis) {}

    /** The filter to learn, one of the wider ones, or the keys that this scan alone asks for. */
    enum Basis {
        TARGET,
        COVER,
        KEYS
    }

    /** Read as the engine would without us. */
    record Stock<S, C>(@Nullable Finding finding) implements RangeRead<S, C> {}

    /** No row is wanted: do not open the file. */
    record Skip<S, C>(@Nullable Finding finding) implements RangeRead<S, C> {}
}
