package io.lakecache.trino.scan;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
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
 * @param followers more small splits, which are read after it. Only those of a warm-up are wrapped.
 * @param weight raw
 * @param owner the node that caches it. Trino's own affinity picks either of two nodes, and both would have to learn.
 * @param allowed false if a rule keeps its table out of the caches
 * @param budgets for a node that has started since they were changed
 */
public record CachingSplit(
        @JsonProperty("stock") ConnectorSplit stock,
        @JsonProperty("followers") List<ConnectorSplit> followers,
        @JsonProperty("weight") long weight,
        @JsonProperty("filter") Optional<SplitFilter> filter,
        @JsonProperty("owner") Optional<HostAddress> owner,
        @JsonProperty("allowed") boolean allowed,
        @JsonProperty("warmup") Optional<SplitWarmup> warmup,
        @JsonProperty("budgets") Budgets.Changes budgets)
        implements VersionedSplit {
    private static final long STANDARD_BYTES = 128 << 20;
    private static final int INSTANCE_SIZE = SizeOf.instanceSize(CachingSplit.class);

    static CachingSplit denied(ConnectorSplit stock, Budgets.Changes budgets) {
        return new CachingSplit(
                stock,
                List.of(),
                stock.getSplitWeight().getRawValue(),
                Optional.empty(),
                Optional.empty(),
                false,
                Optional.empty(),
                budgets);
    }

    /** Throws for a bundle. */
    static ConnectorSplit unwrap(ConnectorSplit split) {
        return split instanceof CachingSplit ours ? Iterables.getOnlyElement(ours.members()) : split;
    }

    /** The splits must be of one scan and one owner. Together they weigh what one split of their size would. */
    static CachingSplit bundle(List<CachingSplit> splits, long bytes) {
        CachingSplit first = splits.getFirst();
        return new CachingSplit(
                first.stock,
                splits.stream()
                        .skip(1)
                        .map(split -> split.warmup.isPresent() ? split : split.stock)
                        .toList(),
                splits.size() == 1
                        ? first.weight
                        : Math.max(first.weight, SplitWeight.standard().getRawValue() * bytes / STANDARD_BYTES),
                first.filter,
                first.owner,
                first.allowed,
                first.warmup,
                first.budgets);
    }

    List<ConnectorSplit> members() {
        return Lists.asList(stock, followers.toArray(ConnectorSplit[]::new));
    }

    /** The share of a standard split. */
    double share() {
        return (double) weight / SplitWeight.standard().getRawValue();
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
        return followers.isEmpty() ? stock.getSplitWeight() : SplitWeight.fromProportion(share());
    }

    /** The filter is shared by all the splits of a scan. */
    @Override
    public long getRetainedSizeInBytes() {
        return INSTANCE_SIZE
                + members().stream()
                        .mapToLong(ConnectorSplit::getRetainedSizeInBytes)
                        .sum();
    }

    @Override
    public String toString() {
        return stock.toString();
    }
}
