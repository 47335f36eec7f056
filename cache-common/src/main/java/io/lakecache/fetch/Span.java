package io.lakecache.fetch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The bytes of a file from {@code start} up to {@code end}. */
public record Span(long start, long end) {
    static Span of(long start, long length) {
        return new Span(start, start + length);
    }

    long length() {
        return end - start;
    }

    boolean contains(long position) {
        return position >= start && position < end;
    }

    /** In order, with spans that are at most {@code gap} apart made into one. */
    static List<Span> merge(Collection<Span> spans, long gap) {
        List<Span> merged = new ArrayList<>();
        for (Span span :
                spans.stream().sorted(Comparator.comparingLong(Span::start)).toList()) {
            int last = merged.size() - 1;
            if (last >= 0 && span.start - merged.get(last).end <= gap) {
                merged.set(last, new Span(merged.get(last).start, Math.max(merged.get(last).end, span.end)));
            } else {
                merged.add(span);
            }
        }
        return merged;
    }
}
