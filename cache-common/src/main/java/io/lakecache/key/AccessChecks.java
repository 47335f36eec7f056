package io.lakecache.key;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.config.Limit;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where storage credentials vary by user, proves that a user can read a file before the caches answer for it. */
public final class AccessChecks {
    /** How long a revoked storage right may go unnoticed. */
    private static final Duration VALIDITY = Duration.ofMinutes(5);

    private static final int ENTRY_BYTES = 140;

    private final Cache<Fingerprint, Boolean> granted;

    public AccessChecks(Limit memory) {
        granted = Caffeine.newBuilder()
                .maximumSize(memory.bytes() / ENTRY_BYTES)
                .expireAfterWrite(VALIDITY)
                .executor(Runnable::run)
                .build();
        memory.watch(bytes -> granted.policy().eviction().orElseThrow().setMaximum(bytes / ENTRY_BYTES));
    }

    public long memoryBytes() {
        granted.cleanUp();
        return granted.estimatedSize() * ENTRY_BYTES;
    }

    /** A read of the source with the user's own credentials. */
    public interface Probe {
        void read() throws IOException;
    }

    /** Throws what the probe throws. Without an identity there is nothing to remember, and the probe always runs. */
    public void check(@Nullable Fingerprint identity, FileVersion file, Probe probe) throws IOException {
        if (identity == null) {
            probe.read();
            return;
        }
        Fingerprint key = Fingerprint.of("access").add(identity).add(file.id()).build();
        if (granted.getIfPresent(key) == null) {
            probe.read();
            granted.put(key, true);
        }
    }
}
