package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.SandboxException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Waits for background work. */
final class Patience {
    private static final Duration LIMIT = Duration.ofMinutes(5);

    private Patience() {}

    static void await(String what, BooleanSupplier done) throws InterruptedException {
        Instant deadline = Instant.now().plus(LIMIT);
        while (!done.getAsBoolean()) {
            if (Instant.now().isAfter(deadline)) {
                throw new SandboxException("Waited in vain for " + what);
            }
            Thread.sleep(Duration.ofMillis(500));
        }
    }
}
