package io.lakecache.placement;

import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Matches;
import java.io.Serializable;

/**
 * What a node tells the planner of a range that it has read under a filter.
 *
 * @param candidates negative if the filter is unselective there
 */
public record RangeSummary(Fingerprint key, int candidates, long skippedRows, String node) implements Serializable {
    public static RangeSummary of(Fingerprint key, Matches matches, String node) {
        return matches.isUnselective()
                ? new RangeSummary(key, -1, 0, node)
                : new RangeSummary(
                        key, matches.candidateCount(), matches.rowsEvaluated() - matches.candidateCount(), node);
    }

    public boolean isUnselective() {
        return candidates < 0;
    }
}
