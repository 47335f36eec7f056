package io.lakecache.config;

import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to remove from a node's caches.
 *
 * @param folders those of one table's files, or null for all tables
 */
public record Clearing(Set<Layer> layers, @Nullable Set<Integer> folders) implements Serializable {
    public boolean covers(int folder) {
        return folders == null || folders.contains(folder);
    }
}
