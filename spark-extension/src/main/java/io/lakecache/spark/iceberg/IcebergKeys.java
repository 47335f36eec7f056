package io.lakecache.spark.iceberg;

import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.plan.CachedFilter;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.IcebergBuild;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Identifies the columns and ranges of one scan. */
final class IcebergKeys {
    private final Table table;
    private final StorageScope scope;
    private final boolean encrypted;
    private final Fingerprint session;
    private final Residuals residuals;

    IcebergKeys(Table table, CachedFilter filter, StorageScope scope, boolean encrypted) {
        this.session = filter.scope();
        this.residuals = new Residuals(filter.conjuncts());
        this.table = table;
        this.scope = scope;
        this.encrypted = encrypted;
    }

    /** By field id, type and default. Null for a metadata column. */
    static @Nullable Fingerprint columnId(Types.NestedField field) {
        if (MetadataColumns.isMetadataColumn(field.fieldId())) {
            return null;
        }
        return Fingerprint.of("spark iceberg column")
                .add(SchemaParser.toJson(new Schema(Types.NestedField.from(field)
                        .withName("column")
                        .withDoc(null)
                        .build())))
                .build();
    }

    List<TaskRange> ranges(FileScanTask task) {
        DataFile file = task.file();
        if ((file.format() != FileFormat.PARQUET && file.format() != FileFormat.ORC) || file.keyMetadata() != null) {
            return List.of(new TaskRange(task, task.start(), task.length(), task.residual(), null));
        }
        // A file that was imported under a plain name is known by the commit that added it.
        String tag = FileVersion.isWriteOnce(file.location()) ? "" : table.uuid() + " " + file.fileSequenceNumber();
        FileVersion version = FileVersion.tagged(scope, file.location(), file.fileSizeInBytes(), tag);
        Fingerprint context = context(task);
        Residuals.Kept pruning = residuals.keep(task.residual());
        List<Long> bounds = TaskRange.bounds(task);
        List<TaskRange> ranges = new ArrayList<>();
        for (int i = 1; i < bounds.size(); i++) {
            long start = bounds.get(i - 1);
            long length = bounds.get(i) - start;
            ranges.add(new TaskRange(
                    task,
                    start,
                    length,
                    pruning.filter(),
                    new ScanRange(
                            encrypted ? version.asConfidential() : version,
                            start,
                            length,
                            context,
                            file.recordCount(),
                            pruning.id())));
        }
        return ranges;
    }

    private Fingerprint context(FileScanTask task) {
        Fingerprint.Builder context = Fingerprint.of("spark iceberg")
                .add(IcebergBuild.version())
                .add(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .add(session)
                .add(task.spec().toString());
        List<Types.NestedField> fields = task.spec().partitionType().fields();
        for (int i = 0; i < fields.size(); i++) {
            Object value = task.partition().get(i, Object.class);
            context.add(value == null);
            if (value != null) {
                context.add(ByteBuffers.toByteArray(
                        Conversions.toByteBuffer(fields.get(i).type(), value)));
            }
        }
        return context.build();
    }
}
