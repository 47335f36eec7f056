package io.lakecache.spark.files;

import io.lakecache.fetch.Extent;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.fetch.WantedColumn;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.plan.FileSlice;
import io.lakecache.spark.plan.SliceFormat;
import io.lakecache.sql.StatementException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.spark.Partition;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.HadoopPartition;
import org.apache.spark.rdd.UnionPartition;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.util.SerializableConfiguration;

/** The slices of a file scan's tasks, or of a Hive table's splits. */
public final class HadoopSlices {
    private final Broadcast<SerializableConfiguration> conf;
    private final SliceFormat format;
    private final List<WantedColumn> columns;
    private final Function<PartitionedFile, List<Piece>> deletes;

    /** Bytes of a file, in its format. */
    record Piece(Path path, long start, long length) implements Serializable {}

    private HadoopSlices(
            SparkPlan scan,
            Configuration conf,
            SliceFormat format,
            List<WantedColumn> columns,
            Function<PartitionedFile, List<Piece>> deletes) {
        this.conf = SerializableConfiguration.broadcast(scan.sparkContext(), conf);
        this.format = format;
        this.columns = columns;
        this.deletes = deletes;
    }

    public static HadoopSlices of(FileSourceScanExec scan) {
        HadoopFsRelation relation = scan.relation();
        FileFormat format = relation.fileFormat();
        Optional<DeltaTable> delta = FileTable.isDelta(relation) ? DeltaTable.of(relation) : Optional.empty();
        return new HadoopSlices(
                scan,
                scan.getHadoopConf(relation.sparkSession(), relation.options()),
                format instanceof ParquetFileFormat
                        ? SliceFormat.PARQUET
                        : format instanceof OrcFileFormat ? SliceFormat.ORC : SliceFormat.SEQUENTIAL,
                Stream.of(scan.requiredSchema().fieldNames())
                        .flatMap(name -> delta.isPresent()
                                ? delta.get().storedColumn(name).stream()
                                : Stream.of(new WantedColumn(name, null)))
                        .toList(),
                file -> delta.isPresent() ? delta.get().deletionVector(file) : List.of());
    }

    /** For a table that Hive's own input format reads. */
    public static HadoopSlices ofSplits(SparkPlan scan) {
        return new HadoopSlices(
                scan,
                scan.session().sessionState().newHadoopConf(),
                SliceFormat.SEQUENTIAL,
                List.of(),
                file -> List.of());
    }

    public List<FileSlice> slices(Partition task) {
        if (task instanceof UnionPartition<?> union) {
            return slices(union.parentPartition());
        } else if (task instanceof FilePartition files) {
            return Stream.of(files.files())
                    .map(file -> slice(
                            new Piece(file.toPath(), file.start(), file.length()),
                            file.modificationTime(),
                            deletes.apply(file)))
                    .toList();
        } else if (task instanceof HadoopPartition hadoop && hadoop.inputSplit().value() instanceof FileSplit split) {
            return List.of(slice(new Piece(split.getPath(), split.getStart(), split.getLength()), 0, List.of()));
        }
        throw new StatementException(
                "This table cannot be warmed, since its input format does not read ranges of files");
    }

    private FileSlice slice(Piece data, long written, List<Piece> deletePieces) {
        return new Slice(conf, format, columns, data, written, deletePieces);
    }

    private record Slice(
            Broadcast<SerializableConfiguration> conf,
            SliceFormat format,
            List<WantedColumn> columns,
            Piece data,
            long written,
            List<Piece> deletes)
            implements FileSlice {
        @Override
        public NewestFirst.Age age() {
            return new NewestFirst.Age(data.path().toString(), written);
        }

        @Override
        public long length() {
            return data.length();
        }

        @Override
        public List<Extent> extents() {
            return Stream.concat(
                            Stream.of(extent(data, format)),
                            deletes.stream().map(piece -> extent(piece, SliceFormat.SEQUENTIAL)))
                    .toList();
        }

        private Extent extent(Piece piece, SliceFormat pieceFormat) {
            Configuration settings = conf.value().value();
            return new Extent(
                    () -> FileSystems.openForWarmup(piece.path().getFileSystem(settings), piece.path()),
                    piece.start(),
                    piece.length(),
                    pieceFormat.layout(columns));
        }
    }
}
