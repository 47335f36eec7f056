package io.lakecache.spark.files;

import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.keys.ExpressionKey;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.StorageRights;
import io.lakecache.spark.plan.CachedFilter;
import io.lakecache.spark.plan.ScanPlanner;
import io.lakecache.spark.plan.ScanSpec;
import io.lakecache.spark.plan.ScanTasks;
import io.lakecache.spark.read.CachedScan;
import io.lakecache.spark.read.RangeReports;
import io.lakecache.spark.read.ScanMetrics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Plans a scan of a Delta table or of plain files. */
public final class FileScanPlanner implements ScanPlanner {

    private final FileSourceScanExec scan;
    private final FileTable table;
    private final HadoopFsRelation relation;
    private final StructType schema;

    private FileScanPlanner(FileSourceScanExec scan, FileTable table) {
        this.scan = scan;
        this.table = table;
        this.relation = scan.relation();
        this.schema = new StructType(Stream.concat(
                        Stream.of(scan.requiredSchema().fields()),
                        Stream.of(relation.partitionSchema().fields()))
                .toArray(StructField[]::new));
    }

    /** Empty unless the scan is a batch read of a table that we know. */
    public static Optional<ScanPlanner> of(FileSourceScanExec scan, ScanSpec spec) {
        return scan.stream().isDefined()
                ? Optional.empty()
                : FileTable.of(scan, spec).map(table -> new FileScanPlanner(scan, table));
    }

    @Override
    public String table() {
        // A partitioned table's roots are the partitions that the query selects.
        return relation.partitionSchema().isEmpty()
                        && relation.location().rootPaths().nonEmpty()
                ? relation.location().rootPaths().head().toString()
                : relation.schema().catalogString();
    }

    @Override
    public boolean isDeleteFilter(Expression conjunct) {
        return table.isDeleteFilter(conjunct);
    }

    @Override
    public Optional<String> firstRange(Partition task) {
        return task instanceof FilePartition files
                ? Stream.of(files.files()).findFirst().map(file -> file.urlEncodedPath() + ":" + file.start())
                : Optional.empty();
    }

    @Override
    public Optional<Planned> plan(ScanSpec spec, ScanMetrics metrics) throws IOException {
        // What a reader returns of a corrupt file depends on where it happens to stop.
        if (!CachedScan.supports(schema) || options().ignoreCorruptFiles()) {
            spec.notes(scan).refuse("the scan ignores corrupt files, or has a column of a type that is not cached");
            return Optional.empty();
        }
        List<@Nullable Fingerprint> columnIds = new ArrayList<>();
        Stream.of(schema.fields()).forEach(column -> columnIds.add(columnId(column)));
        ScanSpec ownFilter = spec.withConjuncts(spec.conjuncts().stream()
                .filter(conjunct -> !table.isDeleteFilter(conjunct))
                .toList());
        CachedFilter filter = CachedFilter.admit(
                        scan,
                        ownFilter,
                        table(),
                        Scala.list(scan.output()),
                        columnIds,
                        failsOnBadRows(),
                        () -> FileTasks.stock(scan).size())
                .orElse(null);
        if (filter == null) {
            return Optional.empty();
        }
        Map<String, String> settings = new HashMap<>(filter.settings());
        settings.putAll(Scala.map(relation.options()));
        if (settings.containsKey("parquet.crypto.factory.class")
                || (settings.containsKey("hadoop.security.key.provider.path")
                        && table.offsets() == FileTable.Offsets.COUNTED)) {
            // The format itself decrypts, with keys that can differ from one reader to the next.
            filter.notes().refuse("the files may be encrypted by their format");
            return Optional.empty();
        }
        FileReaders readers = new FileReaders(scan, table, filter, settings);
        StorageRights rights = StorageRights.of(settings.entrySet());
        // The metadata columns include each range's bounds.
        TaskPlanner.Layout layout = scan.bucketedScan()
                        || scan.fileConstantMetadataColumns()
                                .exists(column -> column.name().startsWith("file_block"))
                ? TaskPlanner.Layout.FIXED
                : spec.layout();
        List<FilePartition> stock = FileTasks.stock(scan);
        List<List<PartitionedFile>> ranges = identify(
                layout == TaskPlanner.Layout.FREE ? FileTasks.withStableRanges(scan, stock) : FileTasks.ranges(stock),
                readers,
                rights);

        SparkContext context = scan.sparkContext();
        CachedScan cached = new CachedScan(
                filter.filter(),
                filter.number(),
                filter.key(),
                filter.bind(Scala.list(scan.output())),
                schema,
                columnIds,
                scan.supportsColumnar() ? CachedScan.Output.BATCHES : CachedScan.Output.UNSAFE_ROWS,
                rights.identity(),
                metrics,
                RangeReports.of(context));
        FileTable.Deletes deletes = table.deletes(schema);
        ScanTasks<PartitionedFile> parts = new ScanTasks<>(
                filter,
                ranges,
                PartitionedFiles::range,
                file -> deletes == null ? null : deletes.id(file),
                rights.identity());
        return parts.arrange(context, layout, metrics).map(tasks -> {
            scan.sendDriverMetrics();
            return Planned.of(
                    rdd(
                            new FileReadFunction(
                                    cached, readers.build(columnIds, parts.mayMiss()), readers.conf(), deletes),
                            tasks),
                    tasks);
        });
    }

    private List<List<PartitionedFile>> identify(
            List<List<PartitionedFile>> tasks, FileReaders readers, StorageRights rights) throws IOException {
        Map<Path, FileVersion> versions = table.versions(
                tasks.stream().flatMap(List::stream).toList(),
                rights.scope(),
                readers.conf().value().value());
        Fingerprint reading = readers.context();
        IdentityHashMap<InternalRow, Fingerprint> contexts = new IdentityHashMap<>();
        return tasks.stream()
                .map(files -> files.stream()
                        .map(file -> {
                            FileVersion version = versions.get(file.toPath());
                            if (version == null) {
                                return file;
                            }
                            Fingerprint partition = contexts.computeIfAbsent(
                                    file.partitionValues(),
                                    values -> Fingerprint.of("partition")
                                            .add(reading)
                                            .add(ExpressionKey.of(values, relation.partitionSchema())
                                                    .orElseThrow())
                                            .build());
                            return PartitionedFiles.withRange(
                                    file,
                                    new ScanRange(
                                            version,
                                            file.start(),
                                            file.length(),
                                            partition,
                                            ScanRange.estimateRows(file.fileSize()),
                                            readers.pruning()));
                        })
                        .toList())
                .toList();
    }

    /** A column's JSON holds its field id and default. Some ORC files are matched by position. */
    private Fingerprint columnId(StructField column) {
        return Fingerprint.of("spark file column")
                .add(new StructType().add(column).json())
                .add(table.columnMapping(column))
                .add(
                        table.offsets() == FileTable.Offsets.ROW_INDEX
                                ? 0
                                : List.of(relation.dataSchema().fieldNames()).indexOf(column.name()))
                .add(List.of(relation.partitionSchema().fieldNames()).indexOf(column.name()))
                .build();
    }

    private RDD<InternalRow> rdd(
            Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> read,
            List<TaskPlanner.Task<PartitionedFile>> tasks) {
        List<FilePartition> partitions = IntStream.range(0, tasks.size())
                .mapToObj(
                        task -> new FilePartition(task, tasks.get(task).ranges().toArray(PartitionedFile[]::new)))
                .toList();
        return new FileScanRDD(
                relation.sparkSession(),
                read,
                Scala.seq(partitions),
                schema,
                scan.fileConstantMetadataColumns(),
                relation.fileFormat().fileConstantMetadataExtractors(),
                options());
    }

    /** A parser skips the rest of a row that a pushed filter rules out, and so does not see what is wrong with it. */
    private boolean failsOnBadRows() {
        return Scala.map(relation.options()).entrySet().stream()
                .anyMatch(option -> option.getKey().equalsIgnoreCase("mode")
                        && option.getValue().equalsIgnoreCase("FAILFAST"));
    }

    private FileSourceOptions options() {
        return new FileSourceOptions(relation.options());
    }
}
