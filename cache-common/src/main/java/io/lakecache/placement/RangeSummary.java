package io.lakecache.placement;

import static java.util.Objects.requireNonNull;

import io.lakecache.filter.FilterIds;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Matches;
import io.lakecache.scan.RangeRead;
import io.lakecache.scan.ScanRange;
import java.io.Serializable;

/**
 * What a node tells the planner of a range that it has read under a filter.
 *
 * @param candidates negative if the filter is unselective there
 */
public record RangeSummary(Fingerprint key, int candidates, long skippedRows, String node) implements Serializable {
    public static RangeSummary of(ScanRange range, FilterIds filter, RangeRead.Finding finding, String node) {
        Fingerprint key = range.key(finding.ofTarget() ? requireNonNull(filter.target()) : filter.id());
        Matches matches = finding.matches();
        return matches.isUnselective()
                ? new RangeSummary(key, -1, 0, node)
                : new RangeSummary(key, matches.candidateCount(), matches.skippedRows(), node);
    }

    public boolean isUnselective() {
        return candidates < 0;
    }
}
