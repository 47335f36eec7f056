package io.lakecache.trino.files;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The scan on whose behalf a file is opened. Trino's file system cache is told nothing of the session, so the scan
 * leaves this on the thread while it calls the stock reader.
 */
public record ReadContext(boolean useBlockCache, ConnectorIdentity identity, Counters counters) {
    private static final ScopedValue<ReadContext> CURRENT = ScopedValue.newInstance();

    static Optional<ReadContext> current() {
        return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
    }

    public <T extends @Nullable Object> T call(Supplier<T> action) {
        return ScopedValue.where(CURRENT, this).call(action::get);
    }

    /** Reads with the same rights, past the block cache. */
    <T extends @Nullable Object> T bypass(ScopedValue.CallableOp<T, IOException> action) throws IOException {
        return ScopedValue.where(CURRENT, new ReadContext(false, identity, counters))
                .call(action);
    }

    /** Everything by which a file system may choose credentials. */
    Fingerprint identityId() {
        Fingerprint.Builder id =
                Fingerprint.of("identity").add(identity.getUser()).add(identity.getExtraCredentials());
        identity.getGroups().stream().sorted().forEach(id::add);
        return id.build();
    }
}
