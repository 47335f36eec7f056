package io.lakecache.store;

import io.lakecache.config.Limit;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Each second, fits the stores to their budgets and to the free space of their disks. */
public final class DiskWatch implements AutoCloseable {
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("lakecache-disk-watch"));
    private final List<DiskStore> stores;
    private final Limit minFree;
    private final ScheduledFuture<?> schedule;

    /** The stores give way in their order. */
    public DiskWatch(List<DiskStore> stores, Limit minFree) {
        this.stores = stores;
        this.minFree = minFree;
        this.schedule = timer.scheduleWithFixedDelay(this::fit, 1, 1, TimeUnit.SECONDS);
    }

    public void fit() {
        // The first store stays further from the watermark, or it would leave the others no room to grow.
        stores.get(0).fit((long) (1.25 * minFree.bytes()));
        stores.subList(1, stores.size()).forEach(store -> store.fit(minFree.bytes()));
    }

    @Override
    public void close() {
        schedule.cancel(false);
        timer.shutdown();
    }
}
