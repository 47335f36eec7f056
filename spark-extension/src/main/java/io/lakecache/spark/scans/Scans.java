package io.lakecache.spark.scans;

import io.lakecache.insight.ScannedTable;
import io.lakecache.key.Folders;
import io.lakecache.spark.files.FileScanPlanner;
import io.lakecache.spark.files.FileVersions;
import io.lakecache.spark.files.HadoopSlices;
import io.lakecache.spark.iceberg.IcebergScanPlanner;
import io.lakecache.spark.iceberg.IcebergSlices;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.FileSlice;
import io.lakecache.spark.plan.ScanPlanner;
import io.lakecache.spark.plan.ScanSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.sources.DataSourceRegister;

/** What each kind of stock scan offers us. */
public final class Scans {
    /** A table that is read by its path. */
    private static final List<String> NAMELESS = List.of("", "", "");

    private Scans() {}

    public static Optional<ScanPlanner> planner(SparkPlan scan, ScanSpec spec) {
        if (scan.getClass() == FileSourceScanExec.class) {
            return FileScanPlanner.of((FileSourceScanExec) scan, spec);
        }
        return scan.getClass() == BatchScanExec.class && Libraries.HAS_ICEBERG
                ? IcebergScanPlanner.of((BatchScanExec) scan)
                : Optional.empty();
    }

    /** Whether this thread runs a streaming query. */
    public static boolean isStreaming(SparkContext context) {
        return context.getLocalProperty("sql.streaming.queryId") != null;
    }

    /** The full name by which rules know the scan's table. Empty unless it may read files. */
    public static Optional<List<String>> table(SparkPlan scan) {
        if (scan instanceof FileSourceScanExec files) {
            return Optional.of(
                    files.tableIdentifier().isDefined()
                            ? name(files.tableIdentifier().get())
                            : NAMELESS);
        } else if (scan instanceof BatchScanExec batch) {
            return Optional.of(name(batch.table()));
        }
        return hiveTable(scan).map(table -> name(table.tableMeta().identifier()));
    }

    /** Lets the table of usage name what is cached of the scan's table. Empty unless it reads the files of one. */
    public static Optional<ScannedTable> noteTable(SparkPlan scan) {
        Optional<String> location = scan instanceof FileSourceScanExec files
                ? Scala.list(files.relation().location().rootPaths()).stream()
                        .findFirst()
                        .map(Object::toString)
                : scan instanceof BatchScanExec batch
                        ? Optional.ofNullable(batch.table().properties().get(TableCatalog.PROP_LOCATION))
                        : hiveTable(scan)
                                .map(table -> new Path(table.tableMeta().location()).toString());
        return location.filter(directory -> !directory.contains("/_delta_log")).map(directory -> {
            Optional<List<String>> name = table(scan).filter(parts -> !parts.equals(NAMELESS));
            ScannedTable table = new ScannedTable(
                    name.orElse(List.of(format(scan), directory)), format(scan), Folders.ofDirectory(directory));
            SparkNode.get().cache().tableNames().note(table.folder(), name.isPresent() ? table.text() : directory);
            return table;
        });
    }

    private static String format(SparkPlan scan) {
        if (scan instanceof FileSourceScanExec files) {
            return FileVersions.isDelta(files.relation())
                    ? ScannedTable.DELTA
                    : files.relation().fileFormat() instanceof DataSourceRegister named ? named.shortName() : "files";
        }
        return scan instanceof BatchScanExec ? ScannedTable.ICEBERG : "hive";
    }

    /** As {@link #table(SparkPlan)}, for a leaf of a logical plan. */
    public static List<String> table(LogicalPlan leaf) {
        if (leaf instanceof LogicalRelation files && files.catalogTable().isDefined()) {
            return name(files.catalogTable().get().identifier());
        }
        return leaf instanceof DataSourceV2Relation relation ? name(relation.table()) : NAMELESS;
    }

    private static List<String> name(Table table) {
        return table.name().contains("/") ? NAMELESS : List.of(table.name().split("\\.", -1));
    }

    public static List<String> name(TableIdentifier table) {
        return Scala.list(table.nameParts());
    }

    /** Finds the files of the scan's tasks. Empty if we cannot. */
    public static Optional<Function<Partition, List<FileSlice>>> slices(SparkPlan scan) {
        if (scan instanceof FileSourceScanExec files) {
            return Optional.of(HadoopSlices.of(files)::slices);
        } else if (scan instanceof BatchScanExec batch
                && Libraries.HAS_ICEBERG
                && IcebergScanPlanner.of(batch).isPresent()) {
            return Optional.of(new IcebergSlices(batch)::slices);
        }
        return hiveTable(scan).isPresent() ? Optional.of(HadoopSlices.ofSplits(scan)::slices) : Optional.empty();
    }

    /** Found without naming Hive's scan class, which need not be installed. */
    private static Optional<HiveTableRelation> hiveTable(SparkPlan scan) {
        return IntStream.range(0, scan.productArity())
                .mapToObj(scan::productElement)
                .filter(HiveTableRelation.class::isInstance)
                .map(HiveTableRelation.class::cast)
                .findFirst();
    }
}
