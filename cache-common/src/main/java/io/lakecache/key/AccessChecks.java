package io.lakecache.key;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Where storage credentials vary by user, proves that a user can read a file before the caches answer for it. */
public final class AccessChecks {
    /** How long a revoked storage right may go unnoticed. */
    private static final Duration VALIDITY = Duration.ofMinutes(1);

    private static final int MAX_ENTRIES = 50_000;

    private final Cache<Fingerprint, Boolean> granted = Caffeine.newBuilder()
            .maximumSize(MAX_ENTRIES)
            .expireAfterWrite(VALIDITY)
            .executor(Runnable::run)
            .build();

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
