package io.lakecache.trino.delta;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.WantedColumn;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Pruning;
import io.lakecache.scan.ScanRange;
import io.lakecache.trino.files.CatalogFiles;
import io.lakecache.trino.files.Layouts;
import io.lakecache.trino.files.ReadContext;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.lakecache.trino.scan.StockConnector;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.deltalake.DeltaLakeColumnHandle;
import io.trino.plugin.deltalake.DeltaLakeColumnType;
import io.trino.plugin.deltalake.DeltaLakeSplit;
import io.trino.plugin.deltalake.DeltaLakeTableHandle;
import io.trino.plugin.deltalake.delete.DeletionVectors;
import io.trino.plugin.deltalake.transactionlog.DeltaLakeSchemaSupport;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the splits of one scan into ranges. */
record DeltaRanges(DeltaFormat.Running delta, ConnectorPageSourceProvider stock) implements StockConnector.RangeOpener {

    @Override
    public Optional<DataRange> open(SplitRequest request, TupleDomain<ColumnHandle> implied) throws IOException {
        DeltaLakeSplit split = (DeltaLakeSplit) request.split();
        DeltaLakeTableHandle table = (DeltaLakeTableHandle) request.table();
        // DELETE, UPDATE and MERGE read the column from which we take the offsets.
        if (request.columns().contains(DeltaLakeColumnHandle.mergeRowIdColumnHandle())
                || table.getWriteType().isPresent()) {
            return Optional.empty();
        }
        Fingerprint.Builder context = Fingerprint.of("trino delta")
                .add(delta.settings().id(request.session()))
                .add(DeltaLakeSchemaSupport.getColumnMappingMode(table.getMetadataEntry(), table.getProtocolEntry())
                        .name());
        new TreeMap<>(split.getPartitionKeys())
                .forEach((name, value) -> context.add(name).add(value.orElse(null)));
        TrinoFileSystem fileSystem = delta.fileSystems().create(request.session());
        return delta.hooks()
                .files()
                .version(fileSystem.newInputFile(Location.of(split.getPath()), split.getFileSize()))
                .map(version -> new DeltaRange(
                        new ScanRange(
                                version,
                                split.getStart(),
                                split.getLength(),
                                context.build(),
                                split.getFileRowCount().orElse(ScanRange.estimateRows(split.getFileSize())),
                                Pruning.NONE),
                        request,
                        fileSystem,
                        stock,
                        implied));
    }

    @Override
    public List<Extent> extents(SplitRequest request, ReadContext context) {
        DeltaLakeSplit split = (DeltaLakeSplit) request.split();
        TrinoFileSystem fileSystem = delta.fileSystems().create(request.session());
        CatalogFiles files = delta.hooks().files();
        List<WantedColumn> columns = request.columns().stream()
                .map(DeltaLakeColumnHandle.class::cast)
                .filter(column -> column.columnType() == DeltaLakeColumnType.REGULAR)
                .map(column -> new WantedColumn(
                        column.basePhysicalColumnName(),
                        column.baseFieldId().isPresent() ? column.baseFieldId().getAsInt() : null))
                .toList();
        Location table = Location.of(((DeltaLakeTableHandle) request.table()).location());
        return Stream.concat(
                        Stream.of(new Extent(
                                files.opener(
                                        () -> fileSystem.newInputFile(
                                                Location.of(split.getPath()), split.getFileSize()),
                                        context),
                                split.getStart(),
                                split.getLength(),
                                Layouts.parquet(columns, request.session()))),
                        split.getDeletionVector().stream()
                                .filter(vector -> vector.storageType().equals("u"))
                                .map(vector -> Extent.whole(
                                        files.opener(
                                                () -> fileSystem.newInputFile(table.appendPath(
                                                        DeletionVectors.toFileName(vector.pathOrInlineDv()))),
                                                context),
                                        (long) vector.offset().orElse(0) + vector.sizeInBytes())))
                .toList();
    }
}
