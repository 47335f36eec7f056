package io.lakecache.trino.iceberg;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.FileLayout;
import io.lakecache.fetch.OrcLayout;
import io.lakecache.fetch.ParquetLayout;
import io.lakecache.fetch.ReadPattern;
import io.lakecache.fetch.WantedColumn;
import io.lakecache.trino.files.OrcFooters;
import io.lakecache.trino.scan.SplitRequest;
import io.trino.plugin.iceberg.IcebergColumnHandle;
import io.trino.plugin.iceberg.IcebergSessionProperties;
import io.trino.plugin.iceberg.IcebergSplit;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.plugin.iceberg.delete.DeleteFile;
import io.trino.spi.connector.ConnectorSession;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;

/** The parts of files that the reader of a split will want. */
final class IcebergExtents {
    /** The default of {@code parquet.max-merge-distance}. */
    private static final int PARQUET_MERGE_BYTES = 1 << 20;

    private IcebergExtents() {}

    static List<Extent> of(SplitRequest request, BiFunction<String, Long, Extent.Opener> files) {
        IcebergSplit split = (IcebergSplit) request.split();
        List<Extent> extents = new ArrayList<>();
        extents.add(new Extent(
                files.apply(split.path(), split.fileSize()), split.start(), split.length(), layout(request, split)));
        for (DeleteFile deletes : split.deletes()) {
            extents.add(
                    Extent.whole(files.apply(deletes.path(), deletes.fileSizeInBytes()), deletes.fileSizeInBytes()));
        }
        return extents;
    }

    private static FileLayout layout(SplitRequest request, IcebergSplit split) {
        ConnectorSession session = request.session();
        Schema schema = SchemaParser.fromJson(((IcebergTableHandle) request.table()).getTableSchemaJson());
        List<WantedColumn> columns = Stream.concat(
                        request.columns().stream()
                                .map(column -> ((IcebergColumnHandle) column)
                                        .getBaseColumnIdentity()
                                        .getId()),
                        split.deletes().stream().flatMap(deletes -> deletes.equalityFieldIds().stream()))
                .filter(id -> schema.findField(id) != null)
                .map(id -> new WantedColumn(schema.findColumnName(id), id))
                .toList();
        return switch (split.fileFormat()) {
            case PARQUET ->
                new ParquetLayout(
                        columns,
                        new ReadPattern(
                                false,
                                PARQUET_MERGE_BYTES,
                                IcebergSessionProperties.getParquetSmallFileThreshold(session)
                                        .toBytes()));
            case ORC ->
                new OrcLayout(
                        columns,
                        new ReadPattern(
                                false,
                                IcebergSessionProperties.getOrcMaxMergeDistance(session)
                                        .toBytes(),
                                IcebergSessionProperties.getOrcTinyStripeThreshold(session)
                                        .toBytes()),
                        OrcFooters::read);
            case AVRO -> FileLayout.SEQUENTIAL;
        };
    }
}
