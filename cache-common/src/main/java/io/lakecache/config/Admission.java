package io.lakecache.config;

import java.io.Serializable;

/**
 * Which filters are worth learning.
 *
 * @param minRuns the run of a filter that learns it
 * @param maxSelectivity the largest share of scattered rows that a filter may match
 */
public record Admission(int minRuns, double maxSelectivity) implements Serializable {
    public static final String MIN_RUNS = "predicate-cache.min-runs";
    public static final String MAX_SELECTIVITY = "predicate-cache.max-selectivity";
    public static final Admission DEFAULT = new Admission(2, 0.1);

    public Admission {
        if (minRuns < 1) {
            throw new InvalidSettingException(MIN_RUNS, "must be at least 1, not " + minRuns);
        }
        if (!(maxSelectivity >= 0 && maxSelectivity <= 1)) {
            throw new InvalidSettingException(MAX_SELECTIVITY, "must be from 0 to 1, not " + maxSelectivity);
        }
    }
}
