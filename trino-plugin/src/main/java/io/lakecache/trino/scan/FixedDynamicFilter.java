package io.lakecache.trino.scan;

import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.predicate.TupleDomain;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The part of a join's filter that a learnt filter holds, for the stock reader to prune by. */
record FixedDynamicFilter(TupleDomain<ColumnHandle> predicate) implements DynamicFilter {
    @Override
    public Set<ColumnHandle> getColumnsCovered() {
        return predicate.getDomains().map(Map::keySet).orElse(Set.of());
    }

    @Override
    public CompletableFuture<?> isBlocked() {
        return NOT_BLOCKED;
    }

    @Override
    public boolean isComplete() {
        return true;
    }

    @Override
    public boolean isAwaitable() {
        return false;
    }

    @Override
    public TupleDomain<ColumnHandle> getCurrentPredicate() {
        return predicate;
    }
}
