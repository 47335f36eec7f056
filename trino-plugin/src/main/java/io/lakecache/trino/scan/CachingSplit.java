package io.lakecache.trino.scan;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.airlift.slice.SizeOf;
import io.lakecache.config.Budgets;
import io.trino.spi.HostAddress;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;
import java.util.List;
import java.util.Optional;

/**
 * A stock split, with the filter that the engine will apply to it.
 *
 * @param owner the node that caches it. Trino's own affinity picks either of two nodes, and both would have to learn.
 * @param allowed false if a rule keeps its table out of the caches
 * @param budgets for a node that has started since they were changed
 */
public record CachingSplit(
        @JsonProperty("stock") ConnectorSplit stock,
        @JsonProperty("filter") Optional<SplitFilter> filter,
        @JsonProperty("owner") Optional<HostAddress> owner,
        @JsonProperty("allowed") boolean allowed,
        @JsonProperty("warmup") Optional<SplitWarmup> warmup,
        @JsonProperty("budgets") Budgets.Changes budgets)
        implements VersionedSplit {
    private static final int INSTANCE_SIZE = SizeOf.instanceSize(CachingSplit.class);

    static CachingSplit denied(ConnectorSplit stock, Budgets.Changes budgets) {
        return new CachingSplit(stock, Optional.empty(), Optional.empty(), false, Optional.empty(), budgets);
    }

    static ConnectorSplit unwrap(ConnectorSplit split) {
        return split instanceof CachingSplit ours ? ours.stock() : split;
    }

    @Override
    public boolean isRemotelyAccessible() {
        return stock.isRemotelyAccessible();
    }

    @Override
    public List<HostAddress> getAddresses() {
        return owner.map(List::of).orElseGet(stock::getAddresses);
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
