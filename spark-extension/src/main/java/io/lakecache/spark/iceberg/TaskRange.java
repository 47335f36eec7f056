package io.lakecache.spark.iceberg;

import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanRange;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Part of a stock task.
 *
 * @param pruning the part of the task's residual that the filter being learnt holds
 * @param range null if the file cannot be cached
 */
record TaskRange(
        FileScanTask task,
        long start,
        long length,
        Expression pruning,
        @Nullable ScanRange range) implements Serializable {
    /** Opening a file for less would cost more than reading it. */
    private static final long MIN_RANGE_BYTES = 16 << 20;

    /**
     * Where to cut a task. Iceberg joins row groups into tasks by the size of the table, so an append can move the
     * tasks' bounds. These depend on the file alone.
     */
    static List<Long> bounds(FileScanTask task) {
        List<Long> bounds = new ArrayList<>(List.of(task.start()));
        long end = task.start() + task.length();
        long last = 0;
        for (long offset : Objects.requireNonNullElse(task.file().splitOffsets(), List.<Long>of())) {
            if (offset - last >= MIN_RANGE_BYTES) {
                last = offset;
                if (offset > task.start() && offset < end) {
                    bounds.add(offset);
                }
            }
        }
        bounds.add(end);
        return bounds;
    }

    /** Null if no deletes apply. */
    @Nullable
    Fingerprint deletesId() {
        List<DeleteFile> deletes = task.deletes();
        if (deletes.isEmpty()) {
            return null;
        }
        Fingerprint.Builder id = Fingerprint.of("iceberg deletes");
        deletes.stream()
                .map(file -> file.location() + " " + file.fileSizeInBytes() + " " + file.contentOffset() + " "
                        + file.equalityFieldIds())
                .sorted()
                .forEach(id::add);
        // Equality deletes are found by reading, so they are known for this range alone.
        return hasEqualityDeletes() ? id.add(start).add(length).build() : id.build();
    }

    boolean hasEqualityDeletes() {
        return task.deletes().stream().anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
    }

    FileScanTask asStock() {
        return new Part(this, task.deletes(), task.residual());
    }

    FileScanTask withoutDeletes() {
        return new Part(this, List.of(), pruning);
    }

    FileScanTask unprunedWithoutDeletes() {
        return new Part(this, List.of(), Expressions.alwaysTrue());
    }

    FileScanTask unpruned() {
        return new Part(this, task.deletes(), Expressions.alwaysTrue());
    }

    private record Part(TaskRange of, List<DeleteFile> deletes, Expression residual) implements FileScanTask {
        @Override
        public DataFile file() {
            return of.task().file();
        }

        @Override
        public PartitionSpec spec() {
            return of.task().spec();
        }

        @Override
        public Schema schema() {
            return of.task().schema();
        }

        @Override
        public long start() {
            return of.start();
        }

        @Override
        public long length() {
            return of.length();
        }

        @Override
        public Iterable<FileScanTask> split(long targetSize) {
            return List.of(this);
        }
    }
}
