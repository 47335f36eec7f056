package io.lakecache.trino.delta;

import static io.trino.spi.type.BigintType.BIGINT;

import io.lakecache.scan.ScanRange;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltalake.DeltaLakeColumnHandle;
import io.trino.plugin.deltalake.DeltaLakeErrorCode;
import io.trino.plugin.deltalake.DeltaLakeSplit;
import io.trino.plugin.deltalake.DeltaLakeTableHandle;
import io.trino.plugin.deltalake.delete.DeletionVectors;
import io.trino.plugin.deltalake.delete.RoaringBitmapArray;
import io.trino.plugin.hive.TransformConnectorPageSource;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One split of a data file. */
record DeltaRange(
        ScanRange range,
        SplitRequest request,
        TrinoFileSystem fileSystem,
        ConnectorPageSourceProvider stock,
        TupleDomain<ColumnHandle> implied)
        implements DataRange {
    /** The row id that MERGE reads is a file's path, a row's index in it, and its partition. */
    private static final int ROW_INDEX_FIELD = 1;

    @Override
    public ConnectorPageSource openReader(List<ColumnHandle> columns, boolean prune) {
        DeltaLakeSplit split = split();
        DeltaLakeTableHandle table = (DeltaLakeTableHandle) request.table();
        // The file's statistics may cover only the rows that are not deleted, so the reader does not get them.
        DeltaLakeSplit whole = new DeltaLakeSplit(
                split.getPath(),
                split.getStart(),
                split.getLength(),
                split.getFileSize(),
                Optional.empty(),
                split.getFileModifiedTime(),
                Optional.empty(),
                split.getSplitWeight(),
                TupleDomain.all(),
                split.getPartitionKeys());
        DeltaLakeTableHandle pruned = new DeltaLakeTableHandle(
                table.getSchemaName(),
                table.getTableName(),
                table.isManaged(),
                table.location(),
                table.getMetadataEntry(),
                table.getProtocolEntry(),
                table.getEnforcedPartitionConstraint(),
                DataRange.pruning(table.getNonPartitionConstraint(), prune ? implied : TupleDomain.all()),
                Optional.empty(),
                table.getProjectedColumns(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                table.getReadVersion(),
                table.isTimeTravel());
        TransformConnectorPageSource.Builder channels = TransformConnectorPageSource.builder();
        IntStream.range(0, columns.size()).forEach(channels::column);
        return channels.transform(
                        columns.size(),
                        ids -> RowBlock.getRowFieldsFromBlock(ids).get(ROW_INDEX_FIELD))
                .build(request.reading(
                                prune,
                                whole,
                                pruned,
                                Stream.concat(
                                                columns.stream(),
                                                Stream.of(DeltaLakeColumnHandle.mergeRowIdColumnHandle()))
                                        .toList())
                        .withoutPageIndexes()
                        .open(stock));
    }

    @Override
    public boolean hasDeletes() {
        return split().getDeletionVector().isPresent();
    }

    @Override
    public Consumer<SourcePage> loadDeletes(List<ColumnHandle> columns) {
        RoaringBitmapArray deleted;
        try {
            deleted = DeletionVectors.readDeletionVectors(
                    fileSystem,
                    Location.of(((DeltaLakeTableHandle) request.table()).location()),
                    split().getDeletionVector().orElseThrow());
        } catch (IOException e) {
            throw new TrinoException(
                    DeltaLakeErrorCode.DELTA_LAKE_INVALID_SCHEMA, "Failed to read deletion vectors", e);
        }
        return page -> {
            Block offsets = page.getBlock(columns.size());
            int[] live = IntStream.range(0, page.getPositionCount())
                    .filter(position -> !deleted.contains(BIGINT.getLong(offsets, position)))
                    .toArray();
            if (live.length < page.getPositionCount()) {
                page.selectPositions(live, 0, live.length);
            }
        };
    }

    private DeltaLakeSplit split() {
        return (DeltaLakeSplit) request.split();
    }
}
