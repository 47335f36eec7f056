package io.lakecache.trino.iceberg;

import static io.trino.spi.type.BigintType.BIGINT;

import io.lakecache.scan.ScanRange;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.trino.plugin.iceberg.ColumnIdentity;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.MetadataColumns;

/** One split of a data file. */
record IcebergRange(ScanRange range, SplitRequest request, ConnectorPageSourceProvider stock, IcebergDeletes deletes)
        implements DataRange {
    private static final IcebergColumnHandle OFFSET = IcebergColumnHandle.required(
                    ColumnIdentity.createColumnIdentity(MetadataColumns.ROW_POSITION))
            .columnType(BIGINT)
            .build();

    @Override
    public ColumnHandle offsetColumn() {
        return OFFSET;
    }

    @Override
    public ConnectorPageSource openReader(List<ColumnHandle> columns, TupleDomain<ColumnHandle> implied) {
        IcebergTableHandle table = (IcebergTableHandle) request.table();
        // Only what the stock reader would prune by, and only where the cached filter alone implies it.
        TupleDomain<IcebergColumnHandle> pruning = table.getUnenforcedPredicate()
                .filter((column, domain) -> domain.contains(implied.getDomain(column, domain.getType())));
        return stock.createPageSource(
                request.transaction(),
                request.session(),
                withoutDeletes((IcebergSplit) request.split()),
                withPredicate(table, pruning),
                request.credentials(),
                columns,
                DynamicFilter.EMPTY,
                request.memory());
    }

    @Override
    public boolean hasDeletes() {
        return !((IcebergSplit) request.split()).deletes().isEmpty();
    }

    @Override
    public List<ColumnHandle> deleteColumns() {
        return deletes.equalityColumns();
    }

    @Override
    public Consumer<SourcePage> loadDeletes(List<ColumnHandle> columns) {
        return deletes.load(columns);
    }

    private static IcebergSplit withoutDeletes(IcebergSplit split) {
        return new IcebergSplit(
                split.path(),
                split.start(),
                split.length(),
                split.fileSize(),
                split.fileRecordCount(),
                split.fileFormat(),
                split.specId(),
                split.partitionValues(),
                List.of(),
                split.splitWeight(),
                split.fileStatisticsDomain(),
                split.affinityKey(),
                split.dataSequenceNumber(),
                split.fileFirstRowId(),
                split.parquetFileDecryptionData());
    }

    private static IcebergTableHandle withPredicate(
            IcebergTableHandle table, TupleDomain<IcebergColumnHandle> unenforced) {
        return new IcebergTableHandle(
                table.getSchemaName(),
                table.getTableName(),
                table.getTableType(),
                table.getSnapshotId(),
                table.getTableSchemaJson(),
                table.getSpecId(),
                table.getPartitionSpecJsons(),
                table.getFormatVersion(),
                unenforced,
                table.getEnforcedPredicate(),
                table.getLimit(),
                table.getProjectedColumns(),
                table.getNameMappingJson(),
                table.getTableLocation(),
                table.getStorageProperties(),
                table.getTablePartitioning(),
                table.isRecordScannedFiles(),
                table.getMaxScannedFileSize(),
                table.getConstraintColumns(),
                table.getForAnalyze());
    }
}
