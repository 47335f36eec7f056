package io.lakecache.store;

import org.jspecify.annotations.Nullable;

/**
 * Where an entry may be kept.
 *
 * @param shared on object storage too, where each look-up costs a request
 * @param hold protects the copy on disk
 */
public record Tiers(
        boolean onDisk, boolean shared, @Nullable Hold hold) {
    public static final Tiers MEMORY = new Tiers(false, false, null);
    public static final Tiers MEMORY_AND_DISK = new Tiers(true, false, null);

    public Tiers local() {
        return new Tiers(onDisk, false, hold);
    }
}
