package io.lakecache.health;

import io.lakecache.sql.StatementException;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What happens to one write if it adds to a partition whose score is too high. It may be enforced on any node. */
public final class Throttle implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Logger LOG = LoggerFactory.getLogger(Throttle.class);
    private static final long DELAY_MILLIS_PER_POINT = 100;
    private static final long MAX_DELAY_MILLIS = 60_000;

    private final String reason;
    private final boolean refuses;
    private final long delayMillis;
    private final long startMillis = System.currentTimeMillis();
    private volatile boolean waited;

    private Throttle(String table, PartitionHealth health, boolean refuses, int limit) {
        String name = health.partition().name();
        this.refuses = refuses;
        this.delayMillis = Math.min(MAX_DELAY_MILLIS, DELAY_MILLIS_PER_POINT * (health.score() - limit));
        this.reason =
                "%s has a health score of %s (%s small files, %s delete files), and %s is %s. Compact the table, or write larger batches"
                        .formatted(
                                name.isEmpty() ? table : "the partition " + name + " of " + table,
                                health.score(),
                                health.smallFiles(),
                                health.deleteFiles(),
                                refuses ? HealthSettings.REFUSE_SCORE : HealthSettings.DELAY_SCORE,
                                limit);
    }

    /** For a write that begins now. The strictest come first. */
    public static Map<StoredFile.Partition, Throttle> of(
            String table, Collection<StoredFile> files, HealthSettings settings) {
        Map<StoredFile.Partition, Throttle> throttles = new LinkedHashMap<>();
        for (PartitionHealth health : PartitionHealth.of(files, settings)) {
            boolean refuses = settings.refuseScore() > 0 && health.score() > settings.refuseScore();
            int limit = refuses ? settings.refuseScore() : settings.delayScore();
            if (limit > 0 && health.score() > limit) {
                throttles.put(health.partition(), new Throttle(table, health, refuses, limit));
            }
        }
        return throttles;
    }

    /** Throws, or returns once the write has lasted as long as its delay. */
    public void enforce() throws InterruptedException {
        if (refuses) {
            throw new StatementException("Lakecache refuses the write, because " + reason);
        }
        if (!waited) {
            LOG.warn("Lakecache has a write last at least {} ms, because {}", delayMillis, reason);
            // This node's clock may be behind the one that the write began by.
            Thread.sleep(Math.max(0, Math.min(delayMillis, startMillis + delayMillis - System.currentTimeMillis())));
            waited = true;
        }
    }
}
