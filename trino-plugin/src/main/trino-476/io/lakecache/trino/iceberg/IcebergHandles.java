package io.lakecache.trino.iceberg;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.SplitRequest;
import io.lakecache.trino.scan.StockConnector;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.PartitionData;
import io.trino.plugin.iceberg.delete.DeleteFile;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import java.util.List;
import org.apache.iceberg.types.Type;

/** Reads and copies the Iceberg connector's splits and table handles. */
final class IcebergHandles {
    private IcebergHandles() {}

    static IcebergFile file(ConnectorSplit handle) {
        IcebergSplit split = (IcebergSplit) handle;
        return new IcebergFile(
                new StockConnector.SplitFile(
                        split.getPath(), split.getStart(), split.getLength(), split.getDataSequenceNumber()),
                split.getFileSize(),
                split.getFileRecordCount(),
                split.getFileFormat(),
                split.getDeletes(),
                false);
    }

    static TrinoFileSystem fileSystem(IcebergServices services, SplitRequest request) {
        return services.fileSystems()
                .create(request.session().getIdentity(), ((IcebergSplit) request.split()).getFileIoProperties());
    }

    /** The values of identity partitions come from the manifest, not from the file. */
    static Fingerprint partitionId(IcebergServices services, SplitRequest request) {
        IcebergSplit split = (IcebergSplit) request.split();
        return Fingerprint.of("partition")
                .add(split.getPartitionSpecJson())
                .add(split.getPartitionDataJson())
                .build();
    }

    static String specJson(IcebergTableHandle table, ConnectorSplit split) {
        return ((IcebergSplit) split).getPartitionSpecJson();
    }

    static PartitionData partition(ConnectorSplit split, Type[] valueTypes, TypeManager types) {
        return PartitionData.fromJson(((IcebergSplit) split).getPartitionDataJson(), valueTypes);
    }

    /** This version reads no deletion vectors. */
    static long offset(DeleteFile deletes) {
        return 0;
    }

    /** This version reads no encrypted tables. */
    static Fingerprint decryptionId(SplitRequest request) {
        return Fingerprint.of("decryption").build();
    }

    static IcebergSplit withoutDeletes(IcebergSplit split) {
        return new IcebergSplit(
                split.getPath(),
                split.getStart(),
                split.getLength(),
                split.getFileSize(),
                split.getFileRecordCount(),
                split.getFileFormat(),
                split.getPartitionSpecJson(),
                split.getPartitionDataJson(),
                List.of(),
                split.getSplitWeight(),
                split.getFileStatisticsDomain(),
                split.getFileIoProperties(),
                split.getDataSequenceNumber());
    }

    static IcebergTableHandle withPredicate(IcebergTableHandle table, TupleDomain<IcebergColumnHandle> unenforced) {
        return new IcebergTableHandle(
                table.getCatalog(),
                table.getSchemaName(),
                table.getTableName(),
                table.getTableType(),
                table.getSnapshotId(),
                table.getTableSchemaJson(),
                table.getPartitionSpecJson(),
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
