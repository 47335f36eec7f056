package io.lakecache.result;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A result that is being computed. Identical queries wait for it in place of computing it too. */
public final class Flight implements AutoCloseable {
    private final CountDownLatch landed = new CountDownLatch(1);
    private final long startNanos = System.nanoTime();
    private final Consumer<Flight> onClose;

    Flight(Consumer<Flight> onClose) {
        this.onClose = onClose;
    }

    /** Returns whether it has ended, with or without a stored result. */
    public boolean await(Duration patience) throws InterruptedException {
        return landed.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    @Override
    public void close() {
        onClose.accept(this);
        landed.countDown();
    }
}
