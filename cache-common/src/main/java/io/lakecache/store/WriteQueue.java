package io.lakecache.store;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Runs disk writes off the queries' threads. What waits is bounded in bytes; more is refused. */
public final class WriteQueue implements AutoCloseable {
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(10);
    private static final int TASK_OVERHEAD_BYTES = 256;

    private final ExecutorService threads;
    private final long maxPendingBytes;
    private long pendingBytes;

    public WriteQueue(int threadCount, long maxPendingBytes) {
        this.maxPendingBytes = maxPendingBytes;
        this.threads = Executors.newFixedThreadPool(threadCount, Threads.daemons("lakecache-writer"));
    }

    /** Returns false, and will not run the write, if too much is waiting or the queue is closed. */
    synchronized boolean offer(long bytes, Runnable write) {
        long charge = bytes + TASK_OVERHEAD_BYTES;
        if (threads.isShutdown() || (pendingBytes > 0 && pendingBytes + charge > maxPendingBytes)) {
            return false;
        }
        pendingBytes += charge;
        threads.execute(() -> {
            try {
                write.run();
            } finally {
                release(charge);
            }
        });
        return true;
    }

    public synchronized long pendingBytes() {
        return pendingBytes;
    }

    /** Waits, for a bounded time, until nothing is pending. */
    public synchronized void drain() throws InterruptedException {
        long deadline = System.nanoTime() + DRAIN_TIMEOUT.toNanos();
        while (pendingBytes > 0 && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    @Override
    public synchronized void close() {
        threads.shutdown();
        try {
            drain();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void release(long bytes) {
        pendingBytes -= bytes;
        notifyAll();
    }
}
