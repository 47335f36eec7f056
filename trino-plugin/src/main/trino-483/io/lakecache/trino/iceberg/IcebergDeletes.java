package io.lakecache.trino.iceberg;

import com.google.common.collect.MoreCollectors;
import io.airlift.slice.Slice;
import io.lakecache.trino.scan.SplitRequest;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergErrorCode;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.delete.DeleteFile;
import io.trino.plugin.iceberg.delete.DeleteManager;
import io.trino.plugin.iceberg.delete.DeletionVector;
import io.trino.plugin.iceberg.delete.PageFilter;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Applies a split's deletes with the stock connector's own code. */
record IcebergDeletes(
        IcebergServices services, SplitRequest request, TrinoFileSystem fileSystem, Supplier<DeleteManager> manager) {
    static DeleteManager newManager(IcebergServices services) {
        return new DeleteManager(
                services.context().getTypeManager(),
                services.config().isEqualityDeletesBlocksHashEnabled()
                        ? Optional.of(services.context().getBlocksHashFactory())
                        : Optional.empty());
    }

    static long memoryBytes(DeleteManager manager) {
        return manager.getEstimatedSizeInBytes();
    }

    Consumer<SourcePage> load(List<IcebergColumnHandle> columns) {
        IcebergSplit split = (IcebergSplit) request.split();

        Optional<PageFilter> filter = manager.get()
                .getDeletePageFilter(
                        split.path(),
                        split.dataSequenceNumber(),
                        split.deletes(),
                        columns,
                        IcebergRanges.schema(request),
                        OptionalLong.empty(),
                        OptionalLong.empty(),
                        this::readDeletionVector,
                        this::open);
        return page -> filter.ifPresent(deletes -> deletes.applyFilter(page));
    }

    /** Returns false if the split has no deletion vector. One replaces all its other deletes by position. */
    boolean readVector(LongConsumer action) {
        Optional<DeleteFile> vector = ((IcebergSplit) request.split())
                .deletes().stream().filter(DeleteFile::isDeletionVector).collect(MoreCollectors.toOptional());
        vector.ifPresent(file -> readDeletionVector(file).forEachDeletedRow(action));
        return vector.isPresent();
    }

    ConnectorPageSource open(
            DeleteFile file, List<IcebergColumnHandle> columns, TupleDomain<IcebergColumnHandle> domain) {
        return services.readers()
                .createPageSourceProvider()
                .openDeleteFile(
                        request.session(),
                        fileSystem,
                        file,
                        columns,
                        domain,
                        AggregatedMemoryContext.newSimpleAggregatedMemoryContext());
    }

    private DeletionVector readDeletionVector(DeleteFile file) {
        try (TrinoInput input = fileSystem
                .newInputFile(Location.of(file.path()), file.fileSizeInBytes())
                .newInput()) {
            Slice bytes = input.readFully(
                    file.contentOffset().orElseThrow(),
                    file.contentSizeInBytes().orElseThrow());
            return DeletionVector.builder().deserialize(bytes).build().orElseThrow();
        } catch (IOException e) {
            throw new TrinoException(
                    IcebergErrorCode.ICEBERG_CANNOT_OPEN_SPLIT,
                    "Failed to read deletion vector file: " + file.path(),
                    e);
        }
    }
}
