package io.lakecache.trino.scan;

import io.trino.spi.HostAddress;
import io.trino.spi.connector.ConnectorSplit;
import java.util.Optional;

/** The methods of a wrapped split that differ by version. */
public interface VersionedSplit extends ConnectorSplit {
    ConnectorSplit stock();

    Optional<HostAddress> owner();

    @Override
    default Optional<String> getAffinityKey() {
        return owner().isPresent() ? Optional.empty() : stock().getAffinityKey();
    }
}
