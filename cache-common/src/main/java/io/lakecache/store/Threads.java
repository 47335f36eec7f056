package io.lakecache.store;

import java.util.concurrent.ThreadFactory;

/** Our background threads. */
public final class Threads {
    private Threads() {}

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
