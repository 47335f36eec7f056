package io.lakecache.insight;

import io.lakecache.config.Admission;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counts;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A filter, and what the caches of all nodes have done for it. */
public record ObservedFilter(FilterFacts facts, long runs, Instant lastRun, Counts counts) {
    public long hits() {
        return counts.sum(Counter.PREDICATE_HITS);
    }

    public long misses() {
        return counts.sum(Counter.PREDICATE_MISSES, Counter.PREDICATE_UNSELECTIVE);
    }

    public long savedMillis() {
        return TimeUnit.MICROSECONDS.toMillis(counts.sum(Counter.SAVED_MICROS));
    }

    public long savedBytes() {
        return counts.sum(Counter.SKIPPED_BYTES);
    }

    /** Null if it is cached in most of its ranges. */
    public @Nullable String whyNotCached() {
        long cached = counts.sum(Counter.PREDICATE_HITS, Counter.PREDICATE_LEARNT);
        if (counts.sum(Counter.PREDICATE_GIVEN_UP, Counter.PREDICATE_UNSELECTIVE) > cached) {
            return "it matches more rows than " + Admission.MAX_SELECTIVITY + " allows";
        } else if (cached > 0) {
            return null;
        } else if (runs < facts.minRuns()) {
            return "it has run fewer times than " + Admission.MIN_RUNS;
        }
        return misses() > 0
                ? "no range was read to its end under it"
                : "it has met no file of a kind that can be cached";
    }

    /** Of the shape {@link Shape#CACHE_FILTERS}. */
    public Row row() {
        return row(facts.text());
    }

    /** With the filter's columns in place of its text. */
    public Row rowWithoutLiterals() {
        return row(facts.columns().isEmpty() ? "" : "on " + String.join(", ", facts.columns()));
    }

    private Row row(String text) {
        return Row.of(
                facts.table().text(),
                text.isEmpty() ? null : text,
                runs,
                hits(),
                misses(),
                Counts.hitRate(hits(), misses()),
                savedMillis(),
                savedBytes(),
                lastRun,
                whyNotCached());
    }
}
