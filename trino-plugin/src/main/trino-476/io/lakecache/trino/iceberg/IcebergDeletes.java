package io.lakecache.trino.iceberg;

import io.lakecache.trino.scan.SplitRequest;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergPageSourceProvider;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.delete.DeleteFile;
import io.trino.plugin.iceberg.delete.DeleteManager;
import io.trino.plugin.iceberg.delete.RowPredicate;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Applies a split's deletes with the stock connector's own code. */
record IcebergDeletes(
        IcebergServices services, SplitRequest request, TrinoFileSystem fileSystem, Supplier<DeleteManager> manager) {
    static DeleteManager newManager(IcebergServices services) {
        return new DeleteManager(services.context().getTypeManager());
    }

    /** This version does not count them. */
    static long memoryBytes(DeleteManager manager) {
        return 0;
    }

    Consumer<SourcePage> load(List<IcebergColumnHandle> columns) {
        IcebergSplit split = (IcebergSplit) request.split();
        Optional<RowPredicate> live = manager.get()
                .getDeletePredicate(
                        split.getPath(),
                        split.getDataSequenceNumber(),
                        split.getDeletes(),
                        columns,
                        IcebergRanges.schema(request),
                        new IcebergPageSourceProvider.ReaderPageSourceWithRowPositions(
                                new EmptyPageSource(), Optional.empty(), Optional.empty()),
                        this::open);
        return page -> live.ifPresent(rows -> rows.applyFilter(page));
    }

    /** This version reads no deletion vectors. */
    boolean readVector(LongConsumer action) {
        return false;
    }

    ConnectorPageSource open(
            DeleteFile file, List<IcebergColumnHandle> columns, TupleDomain<IcebergColumnHandle> domain) {
        return org.apache.iceberg.common.DynMethods.builder("openDeletes")
                .hiddenImpl(
                        IcebergPageSourceProvider.class,
                        ConnectorSession.class,
                        TrinoFileSystem.class,
                        DeleteFile.class,
                        List.class,
                        TupleDomain.class)
                .build(services.readers().createPageSourceProvider())
                .invoke(request.session(), fileSystem, file, columns, domain);
    }
}
