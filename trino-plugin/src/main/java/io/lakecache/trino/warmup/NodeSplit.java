package io.lakecache.trino.warmup;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.airlift.slice.SizeOf;
import io.trino.spi.HostAddress;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;

/** Runs a function on one node. */
public record NodeSplit(@JsonProperty("node") HostAddress node) implements ConnectorSplit {
    @Override
    public boolean isRemotelyAccessible() {
        return false;
    }

    @Override
    public List<HostAddress> getAddresses() {
        return List.of(node);
    }

    @Override
    public long getRetainedSizeInBytes() {
        return SizeOf.instanceSize(NodeSplit.class) + node.getRetainedSizeInBytes();
    }
}
