package io.lakecache.trino.iceberg;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.scan.DataRange;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergUtil;
import io.trino.plugin.iceberg.delete.DeleteFile;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.iceberg.MetadataColumns;

/** The deletes of a data file that has none by equality. */
record PositionDeletes(IcebergFile file, IcebergDeletes readers) implements DataRange.DeletedOffsets {
    @Override
    public Fingerprint id() {
        return Fingerprint.of("position deletes")
                .addUnordered(file.deletes().stream()
                        .map(deletes -> Fingerprint.of(deletes.path())
                                .add(deletes.fileSizeInBytes())
                                .add(deletes.dataSequenceNumber())
                                .add(IcebergHandles.offset(deletes))
                                .build())
                        .toList())
                .build();
    }

    @Override
    public void forEachDeletedOffset(LongConsumer action) throws IOException {
        if (!readers.readVector(action)) {
            for (DeleteFile deletes : file.deletes()) {
                read(deletes, action);
            }
        }
    }

    private void read(DeleteFile deletes, LongConsumer action) throws IOException {
        TypeManager types = readers.services().context().getTypeManager();
        IcebergColumnHandle pathColumn = IcebergUtil.getColumnHandle(MetadataColumns.DELETE_FILE_PATH, types);
        Slice path = Slices.utf8Slice(file.extent().location());
        try (ConnectorPageSource reader = readers.open(
                deletes,
                List.of(pathColumn, IcebergUtil.getColumnHandle(MetadataColumns.DELETE_FILE_POS, types)),
                TupleDomain.withColumnDomains(Map.of(pathColumn, Domain.singleValue(VARCHAR, path))))) {
            while (!reader.isFinished()) {
                SourcePage page = reader.getNextSourcePage();
                if (page == null) {
                    continue;
                }
                Block paths = page.getBlock(0);
                Block offsets = page.getBlock(1);
                for (int row = 0; row < page.getPositionCount(); row++) {
                    if (VARCHAR.getSlice(paths, row).equals(path)) {
                        action.accept(BIGINT.getLong(offsets, row));
                    }
                }
            }
        }
    }
}
