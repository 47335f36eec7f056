package io.lakecache.spark.iceberg;

import static java.util.Objects.requireNonNull;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.fetch.WantedColumn;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.plan.FileSlice;
import io.lakecache.spark.plan.SliceFormat;
import io.lakecache.sql.StatementException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.types.Types;
import org.apache.spark.Partition;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.jspecify.annotations.Nullable;

/** The slices of an Iceberg scan's tasks, stock or ours. */
public final class IcebergSlices {
    private final @Nullable StockPartition template;

    public IcebergSlices(BatchScanExec scan) {
        template = Scala.list(scan.inputPartitions()).stream()
                .findFirst()
                .map(StockPartition::new)
                .map(first -> new StockPartition(first.with(List.of(), first.projection())))
                .orElse(null);
    }

    public List<FileSlice> slices(Partition task) {
        return IcebergScanPlanner.parts(task)
                .<FileSlice>map(part -> {
                    if (!IcebergScanPlanner.readsDataFile(part)) {
                        throw new StatementException("A metadata table cannot be warmed");
                    }
                    return slice(part.asFileScanTask());
                })
                .toList();
    }

    private Slice slice(FileScanTask task) {
        return new Slice(requireNonNull(template), task);
    }

    private record Slice(StockPartition template, FileScanTask task) implements FileSlice {
        @Override
        public NewestFirst.Age age() {
            return new NewestFirst.Age(
                    task.file().location(),
                    Objects.requireNonNullElse(task.file().fileSequenceNumber(), 0L));
        }

        @Override
        public long length() {
            return task.length();
        }

        @Override
        public List<Extent> extents() {
            FileFormat format = task.file().format();
            SliceFormat reading = format == FileFormat.PARQUET
                    ? SliceFormat.PARQUET
                    : format == FileFormat.ORC ? SliceFormat.ORC : SliceFormat.SEQUENTIAL;
            return Stream.concat(
                            Stream.of(new Extent(
                                    opener(task.file()), task.start(), task.length(), reading.layout(columns()))),
                            task.deletes().stream()
                                    .map(deletes -> Extent.whole(opener(deletes), deletes.fileSizeInBytes())))
                    .toList();
        }

        private List<WantedColumn> columns() {
            Stream<Types.NestedField> compared = task.deletes().stream()
                    .flatMap(deletes ->
                            Stream.ofNullable(deletes.equalityFieldIds()).flatMap(List::stream))
                    .flatMap(id -> Stream.ofNullable(template.table().schema().findField(id)));
            return Stream.concat(template.projection().columns().stream(), compared)
                    .filter(field -> !MetadataColumns.isMetadataColumn(field.fieldId()))
                    .map(field -> new WantedColumn(field.name(), field.fieldId()))
                    .toList();
        }

        private Extent.Opener opener(ContentFile<?> stored) {
            InputFile file = template.io().newInputFile(stored.location(), stored.fileSizeInBytes());
            return () -> file instanceof HadoopInputFile hadoop
                    ? FileSystems.openForWarmup(hadoop.getFileSystem(), hadoop.getPath())
                    : Extent.Opened.of(
                            file instanceof CachedInputFile cached ? cached.openForWarmup() : Optional.empty());
        }
    }
}
