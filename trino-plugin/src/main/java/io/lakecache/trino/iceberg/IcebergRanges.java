package io.lakecache.trino.iceberg;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.FileLayout;
import io.lakecache.fetch.WantedColumn;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Pruning;
import io.lakecache.scan.ScanRange;
import io.lakecache.trino.files.Layouts;
import io.lakecache.trino.files.ReadContext;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.lakecache.trino.scan.StockConnector;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInputFile;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergFileFormat;
import io.trino.plugin.iceberg.IcebergSessionProperties;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.delete.DeleteFile;
import io.trino.plugin.iceberg.delete.DeleteManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;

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
    public Optional<DataRange> open(SplitRequest request, TupleDomain<ColumnHandle> implied) throws IOException {
        IcebergFile file = IcebergHandles.file(request.split());
        // Trino's Avro reader does not count offsets from the start of the file.
        if (file.format() == IcebergFileFormat.AVRO) {
            return Optional.empty();
        }
        ConnectorSession session = request.session();
        TrinoFileSystem fileSystem = IcebergHandles.fileSystem(services, request);
        Fingerprint partition = IcebergHandles.partitionId(services, request);
        Fingerprint context = Fingerprint.of("trino iceberg")
                .add(partition)
                .add(IcebergHandles.decryptionId(request))
                .add(((IcebergTableHandle) request.table()).getNameMappingJson().orElse(null))
                // Where a file's statistics are wrong, these decide which rows the stock reader returns.
                .add(IcebergSessionProperties.isParquetIgnoreStatistics(session))
                .add(IcebergSessionProperties.useParquetBloomFilter(session))
                .add(IcebergSessionProperties.isOrcBloomFiltersEnabled(session))
                .build();
        IcebergDeletes deletes = new IcebergDeletes(
                services,
                request,
                fileSystem,
                () -> deletesByPartition.computeIfAbsent(partition, _ -> IcebergDeletes.newManager(services)));
        return services.hooks()
                .files()
                .version(inputFile(fileSystem, session, file.extent().location(), file.size()))
                .map(version -> file.encrypted() ? version.asConfidential() : version)
                .map(version -> new IcebergRange(
                        new ScanRange(
                                version,
                                file.extent().start(),
                                file.extent().length(),
                                context,
                                file.rows(),
                                Pruning.NONE),
                        file,
                        stock,
                        deletes,
                        implied));
    }

    @Override
    public List<Extent> extents(SplitRequest request, ReadContext context) {
        IcebergFile file = IcebergHandles.file(request.split());
        TrinoFileSystem fileSystem = IcebergHandles.fileSystem(services, request);
        BiFunction<String, Long, Extent.Opener> opener = (path, size) ->
                services.hooks().files().opener(() -> inputFile(fileSystem, request.session(), path, size), context);
        List<Extent> extents = new ArrayList<>();
        extents.add(new Extent(
                opener.apply(file.extent().location(), file.size()),
                file.extent().start(),
                file.extent().length(),
                layout(request, file)));
        for (DeleteFile deletes : file.deletes()) {
            extents.add(
                    Extent.whole(opener.apply(deletes.path(), deletes.fileSizeInBytes()), deletes.fileSizeInBytes()));
        }
        return extents;
    }

    @Override
    public long memoryBytes() {
        return deletesByPartition.values().stream()
                .mapToLong(IcebergDeletes::memoryBytes)
                .sum();
    }

    static Schema schema(SplitRequest request) {
        return SchemaParser.fromJson(((IcebergTableHandle) request.table()).getTableSchemaJson());
    }

    private static FileLayout layout(SplitRequest request, IcebergFile file) {
        Schema schema = schema(request);
        List<WantedColumn> columns = Stream.concat(
                        request.columns().stream()
                                .map(column -> ((IcebergColumnHandle) column)
                                        .getBaseColumnIdentity()
                                        .getId()),
                        file.equalityFieldIds().stream())
                .filter(id -> schema.findField(id) != null)
                .map(id -> new WantedColumn(schema.findColumnName(id), id))
                .toList();
        return switch (file.format()) {
            case PARQUET -> Layouts.parquet(columns, request.session());
            case ORC -> Layouts.orc(columns, request.session());
            case AVRO -> FileLayout.SEQUENTIAL;
        };
    }

    private static TrinoInputFile inputFile(
            TrinoFileSystem fileSystem, ConnectorSession session, String path, long size) {
        return IcebergSessionProperties.isUseFileSizeFromMetadata(session)
                ? fileSystem.newInputFile(Location.of(path), size)
                : fileSystem.newInputFile(Location.of(path));
    }
}
