package io.lakecache.trino.iceberg;

import io.lakecache.fetch.Extent;
import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanRange;
import io.lakecache.trino.engine.Blocks;
import io.lakecache.trino.files.ReadContext;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.lakecache.trino.scan.StockConnector;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.iceberg.IcebergFileFormat;
import io.trino.plugin.iceberg.IcebergSessionProperties;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableCredentials;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.delete.DeleteManager;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Turns the Parquet and ORC splits of one scan into ranges. */
final class IcebergRanges implements StockConnector.RangeOpener {
    private final IcebergServices services;
    private final ConnectorPageSourceProvider stock;

    /** As in the stock reader, the splits of a partition share the equality deletes that they have loaded. */
    private final Map<Fingerprint, DeleteManager> deletesByPartition = new ConcurrentHashMap<>();

    IcebergRanges(IcebergServices services, ConnectorPageSourceProvider stock) {
        this.services = services;
        this.stock = stock;
    }

    @Override
    public Optional<DataRange> open(SplitRequest request) throws IOException {
        // Trino's Avro reader does not count offsets from the start of the file.
        if (!(request.split() instanceof IcebergSplit split) || split.fileFormat() == IcebergFileFormat.AVRO) {
            return Optional.empty();
        }
        IcebergTableHandle table = (IcebergTableHandle) request.table();
        ConnectorSession session = request.session();
        TrinoFileSystem fileSystem = fileSystem(request);
        TrinoInputFile file = inputFile(fileSystem, session, split.path(), split.fileSize());
        Fingerprint partition = partitionId(table, split);
        Fingerprint.Builder context = Fingerprint.of("trino iceberg")
                .add(partition)
                .add(table.getNameMappingJson().orElse(null))
                // Where a file's statistics are wrong, these decide which rows the stock reader returns.
                .add(IcebergSessionProperties.isParquetIgnoreStatistics(session))
                .add(IcebergSessionProperties.useParquetBloomFilter(session))
                .add(IcebergSessionProperties.isOrcBloomFiltersEnabled(session));
        split.parquetFileDecryptionData()
                .ifPresent(keys -> context.add(keys.fileEncryptionKey())
                        .add(IcebergSessionProperties.arePlaintextFilesAllowedForEncryptedTables(session)));

        return services.files()
                .version(file)
                .map(version -> split.parquetFileDecryptionData().isPresent() ? version.asConfidential() : version)
                .map(version -> new IcebergRange(
                        new ScanRange(version, split.start(), split.length(), context.build(), split.fileRecordCount()),
                        request,
                        stock,
                        new IcebergDeletes(
                                services,
                                request,
                                fileSystem,
                                () -> deletesByPartition.computeIfAbsent(
                                        partition, _ -> new DeleteManager(services.types(), services.blocksHash())))));
    }

    @Override
    public List<Extent> extents(SplitRequest request, ReadContext context) {
        TrinoFileSystem fileSystem = fileSystem(request);
        return IcebergExtents.of(
                request,
                (path, size) ->
                        services.files().opener(() -> inputFile(fileSystem, request.session(), path, size), context));
    }

    @Override
    public long memoryBytes() {
        return deletesByPartition.values().stream()
                .mapToLong(DeleteManager::getEstimatedSizeInBytes)
                .sum();
    }

    private TrinoFileSystem fileSystem(SplitRequest request) {
        return services.fileSystems().create(request.session().getIdentity(), (IcebergTableCredentials)
                request.credentials().orElseThrow());
    }

    private static TrinoInputFile inputFile(
            TrinoFileSystem fileSystem, ConnectorSession session, String path, long size) {
        return IcebergSessionProperties.isUseFileSizeFromMetadata(session)
                ? fileSystem.newInputFile(Location.of(path), size)
                : fileSystem.newInputFile(Location.of(path));
    }

    /** The values of identity partitions come from the manifest, not from the file. */
    private Fingerprint partitionId(IcebergTableHandle table, IcebergSplit split) {
        Fingerprint.Builder id =
                Fingerprint.of("partition").add(table.getPartitionSpecJsons().get(split.specId()));
        for (Block value : split.partitionValues()) {
            id.add(Blocks.encode(services.blockSerde(), value));
        }
        return id.build();
    }
}
