package io.lakecache.trino.scan;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.airlift.slice.SizeOf;
import io.trino.spi.HostAddress;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Optional;

/** A stock split with the filter that the engine will apply to it. */
public record FilteredSplit(
        @JsonProperty("stock") ConnectorSplit stock,
        @JsonProperty("filter") SplitFilter filter) implements ConnectorSplit {
    private static final int INSTANCE_SIZE = SizeOf.instanceSize(FilteredSplit.class);

    static ConnectorSplit unwrap(ConnectorSplit split) {
        return split instanceof FilteredSplit filtered ? filtered.stock() : split;
    }

    @Override
    public boolean isRemotelyAccessible() {
        return stock.isRemotelyAccessible();
    }

    @Override
    public List<HostAddress> getAddresses() {
        return stock.getAddresses();
    }

    @Override
    public Optional<String> getAffinityKey() {
        return stock.getAffinityKey();
    }

    @Override
    public SplitWeight getSplitWeight() {
        return stock.getSplitWeight();
    }

    /** The filter is shared by all the splits of a scan. */
    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE + stock.getRetainedSizeInBytes();
    }

    @Override
    public String toString() {
        return stock.toString();
    }
}
