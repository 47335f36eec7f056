package io.lakecache.spark.files;

import io.lakecache.spark.node.Scala;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.BucketSpec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ScanFileListing;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** Lays out the tasks of a file scan. */
final class FileTasks {
    private FileTasks() {}

    /** The stock scan's tasks, without the cost of building its reader. */
    static List<FilePartition> stock(FileSourceScanExec scan) {
        try {
            Object[] arguments = scan.bucketedScan()
                    ? new Object[] {scan.relation().bucketSpec().get(), null, scan.dynamicallySelectedPartitions()}
                    : new Object[] {null, scan.dynamicallySelectedPartitions()};
            Method create = scan.bucketedScan()
                    ? FileSourceScanExec.class.getDeclaredMethod(
                            "createBucketedReadRDD", BucketSpec.class, scala.Function1.class, ScanFileListing.class)
                    : FileSourceScanExec.class.getDeclaredMethod(
                            "createReadRDD", scala.Function1.class, ScanFileListing.class);
            create.setAccessible(true);
            return Scala.list(((FileScanRDD) create.invoke(scan, arguments)).filePartitions());
        } catch (ReflectiveOperationException e) {
            return Scala.list(((FileScanRDD) scan.inputRDD()).filePartitions());
        }
    }

    static List<List<PartitionedFile>> ranges(List<FilePartition> tasks) {
        return tasks.stream().map(task -> List.of(task.files())).toList();
    }

    /**
     * Below its largest size, Spark's split size follows the size of the table, so that an append would move every
     * range. This cuts the files at the next lower power of two instead.
     */
    static List<List<PartitionedFile>> withStableRanges(FileSourceScanExec scan, List<FilePartition> stock) {
        SparkSession session = scan.relation().sparkSession();
        long stockSize = FilePartition.maxSplitBytes(session, scan.dynamicallySelectedPartitions());
        long size = stockSize >= scan.conf().filesMaxPartitionBytes() ? stockSize : Long.highestOneBit(stockSize);
        List<PartitionedFile> files = stock.stream()
                .flatMap(task -> Stream.of(task.files()))
                .filter(file -> file.start() == 0)
                .toList();
        if (size == stockSize || files.stream().allMatch(file -> file.fileSize() <= size)) {
            return ranges(stock);
        }
        List<PartitionedFile> pieces = new ArrayList<>();
        for (PartitionedFile file : files) {
            long step = scan.relation()
                            .fileFormat()
                            .isSplitable(session, scan.relation().options(), file.toPath())
                    ? size
                    : file.fileSize();
            for (long start = 0; start < file.fileSize(); start += step) {
                pieces.add(PartitionedFiles.withExtent(file, start, Math.min(step, file.fileSize() - start)));
            }
        }
        pieces.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
        return ranges(Scala.list(FilePartition.getFilePartitions(session, Scala.seq(pieces), size)));
    }
}
