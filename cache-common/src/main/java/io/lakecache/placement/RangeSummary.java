package io.lakecache.placement;

import static java.util.Objects.requireNonNull;

import io.lakecache.filter.FilterIds;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.predicate.Matches;
import io.lakecache.scan.RangeRead;
import io.lakecache.scan.ScanRange;
import java.io.Serializable;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * What a node tells the planner of a range that it has read under a filter.
 *
 * @param candidates negative if the filter is unselective there
 * @param nanos how long the read took
 */
public record RangeSummary(Fingerprint key, int candidates, long skippedRows, long bytes, long nanos, String node)
        implements Serializable {
    /** Empty for what a key index has found, which is not true of other scans with the same filter ids. */
    public static Optional<RangeSummary> of(ScanRange range, FilterIds filter, RangeRead.Finding finding, String node) {
        if (finding.basis() == RangeRead.Basis.KEYS) {
            return Optional.empty();
        }
        Fingerprint key =
                range.key(finding.basis() == RangeRead.Basis.TARGET ? requireNonNull(filter.target()) : filter.id());
        Matches matches = finding.matches();
        return Optional.of(
                matches.isUnselective()
                        ? new RangeSummary(key, -1, 0, 0, 0, node)
                        : new RangeSummary(
                                key,
                                matches.candidateCount(),
                                matches.skippedRows(),
                                range.length(),
                                matches.origin().nanos(),
                                node));
    }

    public boolean isUnselective() {
        return candidates < 0;
    }

    /** Counts the hit of a range that no task has to open. */
    void countSkip(Counters scan) {
        Counters counters = scan.ofTable(key.folder());
        counters.increment(Counter.PREDICATE_HITS);
        counters.add(Counter.SKIPPED_ROWS, skippedRows);
        counters.add(Counter.SKIPPED_BYTES, bytes);
        counters.add(Counter.SAVED_MICROS, TimeUnit.NANOSECONDS.toMicros(nanos));
        Matches.count(counters, skippedRows, 0);
    }
}
