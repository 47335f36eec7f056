package io.lakecache.spark.iceberg;

import io.lakecache.key.Fingerprint;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.spark.hadoop.FileSystems;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDD;
import org.apache.spark.sql.execution.datasources.v2.DataSourceRDDPartition;
import org.jspecify.annotations.Nullable;

/** Plans a scan of an Iceberg table from the stock scan's tasks. */
public record IcebergScanPlanner(BatchScanExec scan) implements ScanPlanner {
    /** The scans that feed a copy-on-write rewrite, a compaction or a change feed are of other classes. */
    static final String QUERY_SCAN = "org.apache.iceberg.spark.source.SparkBatchQueryScan";

    public static Optional<ScanPlanner> of(BatchScanExec scan) {
        return scan.scan().getClass().getName().equals(QUERY_SCAN)
                ? Optional.of(new IcebergScanPlanner(scan))
                : Optional.empty();
    }

    @Override
    public String table() {
        return scan.table().name();
    }

    @Override
    public Optional<String> firstRange(Partition task) {
        return parts(task)
                .findFirst()
                .filter(IcebergScanPlanner::readsDataFile)
                .map(ScanTask::asFileScanTask)
                .map(first -> first.file().location() + ":" + first.start());
    }

    @Override
    public Optional<Planned> plan(ScanSpec spec, ScanMetrics metrics) throws IOException {
        List<List<StockPartition>> stock = Stream.of(scan.inputRDD().partitions())
                .map(task -> task instanceof DataSourceRDDPartition parts
                        ? Scala.list(parts.inputPartitions()).stream()
                                .map(StockPartition::new)
                                .toList()
                        : List.<StockPartition>of())
                .toList();
        StockPartition first = stock.stream().flatMap(List::stream).findFirst().orElse(null);
        if (first == null) {
            return Optional.empty();
        }
        if (!isCacheable(first)) {
            spec.notes(scan).refuse("the scan reads metadata, or has a column of a type that is not cached");
            return Optional.empty();
        }
        List<@Nullable Fingerprint> columnIds = new ArrayList<>();
        first.projection().columns().forEach(column -> columnIds.add(IcebergKeys.columnId(column)));
        List<Attribute> output = List.copyOf(Scala.list(scan.output()));
        CachedFilter filter = CachedFilter.admit(scan, spec, table(), output, columnIds, false, stock::size)
                .orElse(null);
        if (filter == null) {
            return Optional.empty();
        }
        Map<String, String> settings = new HashMap<>(filter.settings());
        settings.putAll(CachingFileIO.settings(first.io()));
        StorageRights rights = StorageRights.of(settings.entrySet());
        SparkContext context = scan.sparkContext();
        Table table = first.table();
        IcebergKeys keys = new IcebergKeys(
                table,
                filter,
                rights.scope(),
                FileSystems.isInEncryptionZone(new Path(table.location()), context.hadoopConfiguration()));
        List<List<TaskRange>> ranges = stock.stream()
                .map(task -> task.stream()
                        .flatMap(part -> part.tasks().stream())
                        .flatMap(part -> keys.ranges(part.asFileScanTask()).stream())
                        .toList())
                .toList();

        StockPartition template = new StockPartition(first.with(List.of(), first.projection()));
        CachedScan cached = new CachedScan(
                filter.filter(),
                filter.number(),
                filter.key(),
                filter.bind(output),
                scan.schema(),
                columnIds,
                scan.supportsColumnar() ? CachedScan.Output.BATCHES : CachedScan.Output.ROWS,
                rights.identity(),
                metrics,
                RangeReports.of(context));
        boolean arranged = !(scan.outputPartitioning() instanceof UnknownPartitioning)
                || scan.outputOrdering().nonEmpty();
        return new ScanTasks<>(filter, ranges, TaskRange::range, TaskRange::deletesId, rights.identity())
                .arrange(context, arranged ? TaskPlanner.Layout.FIXED : spec.layout(), metrics)
                .map(tasks -> Planned.of(
                        new DataSourceRDD(
                                context,
                                Scala.seq(tasks.stream()
                                        .map(task -> Scala.<InputPartition>seq(
                                                List.of(new IcebergReaders.Task(task.ranges()))))
                                        .toList()),
                                new IcebergReaders(cached, template, scan.readerFactory(), scan.supportsColumnar()),
                                scan.supportsColumnar(),
                                Scala.immutable(Map.of())),
                        tasks));
    }

    /** What a task reads, be it stock or ours. */
    static Stream<ScanTask> parts(Partition task) {
        List<InputPartition> inputs =
                task instanceof DataSourceRDDPartition stock ? Scala.list(stock.inputPartitions()) : List.of();
        return inputs.stream()
                .flatMap(input -> input instanceof IcebergReaders.Task ours
                        ? ours.ranges().stream().map(TaskRange::asStock)
                        : new StockPartition(input).tasks().stream());
    }

    private boolean isCacheable(StockPartition first) {
        Schema projection = first.projection();
        return first.tasks().stream().allMatch(IcebergScanPlanner::readsDataFile)
                && CachedScan.supports(scan.schema())
                && projection.columns().size() == scan.output().size()
                && projection.findField(MetadataColumns.IS_DELETED.fieldId()) == null;
    }

    /** Metadata tables are scanned by the same class. */
    static boolean readsDataFile(ScanTask task) {
        return task.isFileScanTask() && !task.isDataTask();
    }
}
