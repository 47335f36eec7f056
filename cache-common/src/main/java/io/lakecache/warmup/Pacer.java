package io.lakecache.warmup;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Spaces out a poll: by its interval, and so that it takes at most a twentieth of the time. For one thread. */
final class Pacer {
    private static final int REST_PER_WORK = 20;

    private final Clock clock;
    private final Duration interval;
    private Instant next = Instant.MIN;

    /** The first poll also starts clients and loads classes, and says nothing of the others. */
    private Duration lastWork = Duration.ZERO;

    Pacer(Clock clock, Duration interval) {
        this.clock = clock;
        this.interval = interval;
    }

    boolean isDue() {
        return !clock.instant().isBefore(next);
    }

    void run(Runnable poll) {
        Instant start = clock.instant();
        try {
            poll.run();
        } finally {
            Duration work = Duration.between(start, clock.instant());
            Duration rest = Collections.min(List.of(work, lastWork)).multipliedBy(REST_PER_WORK);
            next = clock.instant().plus(Collections.max(List.of(interval, rest)));
            lastWork = work;
        }
    }
}
