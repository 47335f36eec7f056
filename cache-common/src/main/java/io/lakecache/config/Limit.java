package io.lakecache.config;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** A number of bytes that may change while the caches run. */
public final class Limit {
    private final List<LongConsumer> watchers = new ArrayList<>();
    private volatile long bytes;

    public Limit(long bytes) {
        this.bytes = bytes;
    }

    public long bytes() {
        return bytes;
    }

    /** A part of this limit, which follows it. */
    public Limit share(double fraction) {
        Limit part = new Limit(0);
        watch(whole -> part.set((long) (whole * fraction)));
        return part;
    }

    /** Tells the watcher the limit now, and after each change. */
    public synchronized void watch(LongConsumer watcher) {
        watchers.add(watcher);
        watcher.accept(bytes);
    }

    public synchronized void set(long changed) {
        if (changed != bytes) {
            bytes = changed;
            watchers.forEach(watcher -> watcher.accept(changed));
        }
    }
}
