package io.lakecache.metrics;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.jspecify.annotations.Nullable;

/** The tables that this process has scanned, by the folders that their cache keys carry. */
public final class TableNames {
    private final Cache<Integer, String> byFolder =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();

    public void note(int folder, String table) {
        byFolder.put(folder, table);
    }

    @Nullable
    String find(int folder) {
        return byFolder.getIfPresent(folder);
    }
}
