package io.lakecache.fetch;

import java.util.ArrayList;
import java.util.List;

/**
 * How an engine's columnar reader reads more than its columns.
 *
 * @param byMidpoint a Parquet row group belongs to the range that holds its middle, not its start
 * @param mergeGapBytes it reads across gaps up to this size
 * @param smallBytes it reads whole a file, or an ORC stripe, of up to this size
 */
public record ReadPattern(boolean byMidpoint, long mergeGapBytes, long smallBytes) {
    /** Readers guess the footer's size, and start with up to this much of the end. */
    private static final int TAIL_BYTES = 64 << 10;

    List<Span> withTail(List<Span> spans, long length) {
        List<Span> all = new ArrayList<>(Span.merge(spans, mergeGapBytes));
        all.add(new Span(length <= smallBytes ? 0 : length - TAIL_BYTES, length));
        return all;
    }
}
