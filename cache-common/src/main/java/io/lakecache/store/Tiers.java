package io.lakecache.store;

import org.jspecify.annotations.Nullable;

/**
 * Where an entry may be kept.
 *
 * @param shared on object storage too, where each look-up costs a request
 * @param hold protects the copy on disk
 */
public record Tiers(
        boolean onDisk, boolean shared, @Nullable Hold hold, WriteAllowance allowance) {
    public static final Tiers MEMORY = new Tiers(false, false, null, WriteAllowance.UNLIMITED);
    public static final Tiers MEMORY_AND_DISK = new Tiers(true, false, null, WriteAllowance.UNLIMITED);

    public Tiers local() {
        return new Tiers(onDisk, false, hold, allowance);
    }

    public Tiers within(WriteAllowance other) {
        return new Tiers(onDisk, shared, hold, other);
    }
}
