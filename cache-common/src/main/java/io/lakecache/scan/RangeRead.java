package io.lakecache.scan;

/** How to read one range. */
public sealed interface RangeRead<S, C> permits RangeRead.Stock, RangeRead.Skip, Learning, Hit {
    /** Read as the engine would without us. */
    record Stock<S, C>() implements RangeRead<S, C> {}

    /** No row matches: do not open the file. */
    record Skip<S, C>() implements RangeRead<S, C> {}
}
