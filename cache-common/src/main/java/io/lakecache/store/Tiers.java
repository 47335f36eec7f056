package io.lakecache.store;

import org.jspecify.annotations.Nullable;

/**
 * Where an entry may be kept.
 *
 * @param hold protects the copy on disk
 */
public record Tiers(boolean onDisk, @Nullable Hold hold) {
    public static final Tiers MEMORY = new Tiers(false, null);
    public static final Tiers MEMORY_AND_DISK = new Tiers(true, null);
}
