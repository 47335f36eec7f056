package io.lakecache.trino.scan;

import io.trino.spi.connector.BucketFunction;
import io.trino.spi.connector.ConnectorBucketNodeMap;
import io.trino.spi.connector.ConnectorNodePartitioningProvider;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Shows the stock connector its own splits when it assigns them to buckets. */
public record UnwrappingPartitioningProvider(ConnectorNodePartitioningProvider stock)
        implements ConnectorNodePartitioningProvider {
    @Override
    public Optional<ConnectorBucketNodeMap> getBucketNodeMapping(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorPartitioningHandle partitioning) {
        return stock.getBucketNodeMapping(transaction, session, partitioning);
    }

    @Override
    public ToIntFunction<ConnectorSplit> getSplitBucketFunction(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorPartitioningHandle partitioning,
            int bucketCount) {
        ToIntFunction<ConnectorSplit> function =
                stock.getSplitBucketFunction(transaction, session, partitioning, bucketCount);
        return split -> function.applyAsInt(CachingSplit.unwrap(split));
    }

    @Override
    public BucketFunction getBucketFunction(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorPartitioningHandle partitioning,
            List<Type> channelTypes,
            int bucketCount) {
        return stock.getBucketFunction(transaction, session, partitioning, channelTypes, bucketCount);
    }
}
