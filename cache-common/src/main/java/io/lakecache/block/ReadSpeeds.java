package io.lakecache.block;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Tells when the cache's disk has become slower than the source. It keeps a balance of the time that reads of the disk
 * have saved, so that a pause of the process, or a burst, is not taken for a slow disk.
 */
final class ReadSpeeds {
    static final Duration PAUSE = Duration.ofSeconds(30);

    private static final long MAX_CREDIT_NANOS = Duration.ofSeconds(30).toNanos();
    private static final long MAX_DEBT_NANOS = Duration.ofSeconds(2).toNanos();
    private static final long MAX_LOSS_PER_READ_NANOS = Duration.ofMillis(250).toNanos();
    /** A source that seems faster is in the same page cache as the disk. */
    private static final long MIN_SOURCE_NANOS = Duration.ofMillis(5).toNanos();

    private static final int SMOOTHING = 8;

    private final LongSupplier clock;
    /** For one page. A node that restarts warm may never learn it, and takes this slow request. */
    private long sourceNanos = Duration.ofMillis(100).toNanos();

    private long balanceNanos = MAX_CREDIT_NANOS;
    private volatile long pauseEndNanos;

    ReadSpeeds(LongSupplier clock) {
        this.clock = clock;
        this.pauseEndNanos = clock.getAsLong();
    }

    long now() {
        return clock.getAsLong();
    }

    synchronized void noteSource(long startNanos, int pages) {
        sourceNanos += ((now() - startNanos) / pages - sourceNanos) / SMOOTHING;
    }

    synchronized void noteDisk(long startNanos) {
        long saved = Math.max(sourceNanos, MIN_SOURCE_NANOS) - (now() - startNanos);
        balanceNanos = Math.min(MAX_CREDIT_NANOS, balanceNanos + Math.max(saved, -MAX_LOSS_PER_READ_NANOS));
        if (balanceNanos < -MAX_DEBT_NANOS) {
            balanceNanos = 0;
            pauseEndNanos = now() + PAUSE.toNanos();
        }
    }

    boolean isDiskSlow() {
        return now() - pauseEndNanos < 0;
    }
}
