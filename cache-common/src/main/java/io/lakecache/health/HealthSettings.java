package io.lakecache.health;

import io.lakecache.config.InvalidSettingException;

/**
 * What counts as a small file, and the scores above which a partition's writes wait or fail. A score of zero is off.
 */
public record HealthSettings(long smallFileBytes, int delayScore, int refuseScore) {
    public static final String SMALL_FILE_SIZE = "table-health.small-file-size";
    public static final String DELAY_SCORE = "table-health.delay-score";
    public static final String REFUSE_SCORE = "table-health.refuse-score";
    public static final HealthSettings DEFAULT = new HealthSettings(32L << 20, 0, 0);

    public HealthSettings {
        if (smallFileBytes < 1 || smallFileBytes > 1L << 30) {
            throw new InvalidSettingException(
                    SMALL_FILE_SIZE, "must be from 1B to 1GB, not " + smallFileBytes + " bytes");
        }
        if (delayScore < 0 || refuseScore < 0) {
            throw new InvalidSettingException(delayScore < 0 ? DELAY_SCORE : REFUSE_SCORE, "must not be negative");
        }
    }

    public boolean throttlesWrites() {
        return delayScore > 0 || refuseScore > 0;
    }
}
