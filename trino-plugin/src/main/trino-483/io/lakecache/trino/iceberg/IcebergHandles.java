package io.lakecache.trino.iceberg;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Blocks;
import io.lakecache.trino.scan.SplitRequest;
import io.lakecache.trino.scan.StockConnector;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergSessionProperties;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableCredentials;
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
                        split.path(),
                        split.start(),
                        split.length(),
                        split.dataSequenceNumber().orElse(0)),
                split.fileSize(),
                split.fileRecordCount(),
                split.fileFormat(),
                split.deletes(),
                split.parquetFileDecryptionData().isPresent());
    }

    static TrinoFileSystem fileSystem(IcebergServices services, SplitRequest request) {
        return services.fileSystems().create(request.session().getIdentity(), (IcebergTableCredentials)
                request.extras().credentials().orElseThrow());
    }

    /** The values of identity partitions come from the manifest, not from the file. */
    static Fingerprint partitionId(IcebergServices services, SplitRequest request) {
        IcebergSplit split = (IcebergSplit) request.split();
        Fingerprint.Builder id = Fingerprint.of("partition")
                .add(((IcebergTableHandle) request.table())
                        .getPartitionSpecJsons()
                        .get(split.specId()));
        split.partitionValues()
                .forEach(value -> id.add(Blocks.encode(services.hooks().blockSerde(), value)));
        return id.build();
    }

    static String specJson(IcebergTableHandle table, ConnectorSplit split) {
        return requireNonNull(table.getPartitionSpecJsons().get(((IcebergSplit) split).specId()));
    }

    static PartitionData partition(ConnectorSplit split, Type[] valueTypes, TypeManager types) {
        return PartitionData.fromBlocks(((IcebergSplit) split).partitionValues(), valueTypes, types);
    }

    /** One file can hold several deletion vectors. */
    static long offset(DeleteFile deletes) {
        return deletes.contentOffset().orElse(0);
    }

    static Fingerprint decryptionId(SplitRequest request) {
        Fingerprint.Builder id = Fingerprint.of("decryption");
        ((IcebergSplit) request.split())
                .parquetFileDecryptionData()
                .ifPresent(keys -> id.add(keys.fileEncryptionKey())
                        .add(IcebergSessionProperties.arePlaintextFilesAllowedForEncryptedTables(request.session())));
        return id.build();
    }

    static IcebergSplit withoutDeletes(IcebergSplit split) {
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

    static IcebergTableHandle withPredicate(IcebergTableHandle table, TupleDomain<IcebergColumnHandle> unenforced) {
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
