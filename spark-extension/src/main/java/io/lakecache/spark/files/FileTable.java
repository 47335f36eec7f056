package io.lakecache.spark.files;

import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.plan.ScanSpec;
import io.lakecache.spark.read.Rows;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.CatalogFileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.csv.CSVFileFormat;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.text.TextFileFormat;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What differs between the kinds of table behind a file scan. */
interface FileTable {
    /** How a format lets us find a row again. */
    enum Offsets {
        /** The reader gives each row's index in the file, so any columns can be read alone. */
        ROW_INDEX,
        /** Rows are counted in a read that is pruned the same way each time. */
        COUNTED,
        /** As {@link #COUNTED}, and the rows and their values also depend on which columns are parsed. */
        COUNTED_BY_PROJECTION
    }

    static Optional<FileTable> of(FileSourceScanExec scan, ScanSpec spec) {
        HadoopFsRelation relation = scan.relation();
        if (isDelta(relation)) {
            return DeltaTable.of(scan, spec);
        }
        Offsets offsets = Map.<Class<?>, Offsets>of(
                        ParquetFileFormat.class, Offsets.ROW_INDEX,
                        OrcFileFormat.class, Offsets.COUNTED,
                        CSVFileFormat.class, Offsets.COUNTED_BY_PROJECTION,
                        TextFileFormat.class, Offsets.COUNTED_BY_PROJECTION)
                .get(relation.fileFormat().getClass());
        return offsets != null && isListed(relation) ? Optional.of(new ListedTable(offsets)) : Optional.empty();
    }

    static boolean isListed(HadoopFsRelation relation) {
        return relation.location() instanceof InMemoryFileIndex || relation.location() instanceof CatalogFileIndex;
    }

    static boolean isDelta(HadoopFsRelation relation) {
        return Libraries.HAS_DELTA && relation.fileFormat().getClass().getName().contains(".delta.");
    }

    Offsets offsets();

    /** What maps a column to the files, beyond its own name and type. */
    default String columnMapping(StructField column) {
        return "";
    }

    /** What a reader is built from, beyond its schemas, options and settings. */
    default String readerState() {
        return "";
    }

    /** Leaves out the files that have no safe version. */
    Map<Path, FileVersion> versions(Collection<PartitionedFile> files, StorageScope scope, Configuration conf)
            throws IOException;

    /** Whether a conjunct is the table's own way of dropping deleted rows. */
    default boolean isDeleteFilter(Expression conjunct) {
        return false;
    }

    /** Null if the table's files have no deletes. */
    default @Nullable Deletes deletes(StructType schema) {
        return null;
    }

    /** The rows that a table has deleted from its files. Sent to the executors. */
    interface Deletes extends Serializable {
        /** Null if none apply to the file. */
        @Nullable
        Fingerprint id(PartitionedFile file);

        /** The file as one from which the reader deletes nothing. */
        PartitionedFile withoutDeletes(PartitionedFile file);

        /** The rows at some offsets, if these columns of the scan only serve to apply the deletes, and no file holds them. */
        @Nullable
        Rows makeUp(int[] columns, int[] offsets);

        void forEachDeletedOffset(PartitionedFile file, Configuration conf, LongConsumer action);
    }
}
