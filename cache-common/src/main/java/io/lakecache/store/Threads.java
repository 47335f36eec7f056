package io.lakecache.store;

import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Our background threads. */
public final class Threads {
    private Threads() {}

    /** Up to {@code size} threads, each of which ends when it has been idle for a while. */
    public static ThreadPoolExecutor idlePool(String name, int size, Duration idle) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                size, size, idle.toMillis(), TimeUnit.MILLISECONDS, new LinkedBlockingQueue<>(), daemons(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** They keep neither the process nor a query's class loader alive. */
    public static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(Threads.class.getClassLoader());
            return thread;
        };
    }
}
