package io.lakecache.trino.files;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.store.WriteAllowance;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The scan on whose behalf a file is opened. Trino's file system cache is told nothing of the session, so the scan
 * leaves this on the thread while it calls the stock reader.
 */
public record ReadContext(
        boolean useBlockCache, ConnectorIdentity identity, Counters counters, WriteAllowance allowance) {
    private static final ThreadLocal<@Nullable ReadContext> CURRENT = new ThreadLocal<>();

    /** Work that runs within a context. */
    public interface Action<T extends @Nullable Object, E extends Exception> {
        T run() throws E;
    }

    static Optional<ReadContext> current() {
        return Optional.ofNullable(CURRENT.get());
    }

    public <T extends @Nullable Object, E extends Exception> T call(Action<T, E> action) throws E {
        ReadContext outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return action.run();
        } finally {
            CURRENT.set(outer);
        }
    }

    /** Reads with the same rights, past the block cache. */
    <T> T bypass(Action<T, IOException> action) throws IOException {
        return new ReadContext(false, identity, counters, allowance).call(action);
    }

    /** Everything by which a file system may choose credentials. */
    Fingerprint identityId() {
        Fingerprint.Builder id =
                Fingerprint.of("identity").add(identity.getUser()).add(identity.getExtraCredentials());
        identity.getGroups().stream().sorted().forEach(id::add);
        return id.build();
    }
}
