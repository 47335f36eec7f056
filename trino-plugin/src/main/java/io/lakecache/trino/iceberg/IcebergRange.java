package io.lakecache.trino.iceberg;

import io.lakecache.block.Source;
import io.lakecache.scan.ScanRange;
import io.lakecache.trino.scan.DataRange;
import io.lakecache.trino.scan.SplitRequest;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergErrorCode;
import io.trino.plugin.iceberg.IcebergFileFormat;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.IcebergUtil;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types;

/** One split of a data file. */
record IcebergRange(
        ScanRange range,
        IcebergFile file,
        ConnectorPageSourceProvider stock,
        IcebergDeletes deletes,
        TupleDomain<ColumnHandle> implied)
        implements DataRange {
    @Override
    public ConnectorPageSource openReader(List<ColumnHandle> columns, boolean prune) {
        SplitRequest request = deletes.request();
        IcebergTableHandle table = (IcebergTableHandle) request.table();
        return request.reading(
                        prune,
                        IcebergHandles.withoutDeletes((IcebergSplit) request.split()),
                        IcebergHandles.withPredicate(
                                table,
                                DataRange.pruning(table.getUnenforcedPredicate(), prune ? implied : TupleDomain.all())),
                        List.copyOf(withOffset(columns)))
                .open(stock);
    }

    @Override
    public Optional<Source> parquetFile() {
        return file.format() != IcebergFileFormat.PARQUET
                ? Optional.empty()
                : Optional.of((position, buffer, offset, length) -> {
                    try (TrinoInput input = deletes.fileSystem()
                            .newInputFile(Location.of(file.extent().location()), file.size())
                            .newInput()) {
                        input.readFully(position, buffer, offset, length);
                    }
                });
    }

    @Override
    public boolean hasDeletes() {
        return !file.deletes().isEmpty();
    }

    @Override
    public Optional<DeletedOffsets> deletedOffsets() {
        return file.equalityFieldIds().isEmpty() ? Optional.of(new PositionDeletes(file, deletes)) : Optional.empty();
    }

    @Override
    public List<ColumnHandle> deleteColumns() {
        return file.equalityFieldIds().stream()
                .<ColumnHandle>map(
                        id -> handle(IcebergRanges.schema(deletes.request()).findField(id)))
                .toList();
    }

    @Override
    public Consumer<SourcePage> loadDeletes(List<ColumnHandle> columns) {
        try {
            return deletes.load(withOffset(columns));
        } catch (TrinoException e) {
            throw e;
        } catch (RuntimeException e) {
            throw new TrinoException(IcebergErrorCode.ICEBERG_BAD_DATA, e);
        }
    }

    private List<IcebergColumnHandle> withOffset(List<ColumnHandle> columns) {
        return Stream.concat(
                        columns.stream().map(IcebergColumnHandle.class::cast),
                        Stream.of(handle(MetadataColumns.ROW_POSITION)))
                .toList();
    }

    private IcebergColumnHandle handle(Types.NestedField field) {
        return IcebergUtil.getColumnHandle(field, deletes.services().context().getTypeManager());
    }
}
