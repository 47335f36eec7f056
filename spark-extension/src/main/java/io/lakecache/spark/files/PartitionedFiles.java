package io.lakecache.spark.files;

import io.lakecache.scan.ScanRange;
import io.lakecache.spark.node.Scala;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/** Copies of Spark's description of a range. */
final class PartitionedFiles {
    /** The entry in which a range's identity travels to its task. */
    private static final String RANGE = "lakecache.range";

    private PartitionedFiles() {}

    static @Nullable ScanRange range(PartitionedFile file) {
        return file.otherConstantMetadataColumnValues().contains(RANGE)
                ? (ScanRange) file.otherConstantMetadataColumnValues().apply(RANGE)
                : null;
    }

    static PartitionedFile withRange(PartitionedFile file, ScanRange range) {
        return withMetadata(file, Scala.with(file.otherConstantMetadataColumnValues(), RANGE, range));
    }

    static PartitionedFile withMetadata(PartitionedFile file, scala.collection.immutable.Map<String, Object> metadata) {
        return new PartitionedFile(
                file.partitionValues(),
                file.filePath(),
                file.start(),
                file.length(),
                file.locations(),
                file.modificationTime(),
                file.fileSize(),
                metadata);
    }

    static PartitionedFile withExtent(PartitionedFile file, long start, long length) {
        return new PartitionedFile(
                file.partitionValues(),
                file.filePath(),
                start,
                length,
                file.locations(),
                file.modificationTime(),
                file.fileSize(),
                file.otherConstantMetadataColumnValues());
    }
}
