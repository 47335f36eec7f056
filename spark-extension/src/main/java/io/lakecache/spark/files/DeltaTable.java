package io.lakecache.spark.files;

import static java.util.stream.Collectors.joining;

import io.lakecache.fetch.WantedColumn;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.plan.ScanSpec;
import io.lakecache.spark.read.Rows;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.RowIndexFilterType;
import org.apache.spark.sql.delta.actions.DeletionVectorDescriptor;
import org.apache.spark.sql.delta.deletionvectors.StoredBitmap;
import org.apache.spark.sql.delta.files.TahoeLogFileIndex;
import org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex;
import org.apache.spark.sql.delta.storage.dv.HadoopFileSystemDVStore;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A snapshot of a Delta table. Its log says which version of each file it holds. */
record DeltaTable(DeltaParquetFileFormat format, Path root) implements FileTable {
    private static final String IS_DELETED = "__delta_internal_is_row_deleted";
    private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    private static final String VECTOR = "row_index_filter_id_encoded";
    private static final String VECTOR_TYPE = "row_index_filter_type";

    /** Empty for the scans that feed a rewrite or a change feed, which name their own files. */
    static Optional<FileTable> of(FileSourceScanExec scan, ScanSpec spec) {
        FileIndex index = scan.relation().location();
        boolean snapshot = index instanceof PreparedDeltaFileIndex || index instanceof TahoeLogFileIndex;
        if (!snapshot
                || !(scan.relation().fileFormat() instanceof DeltaParquetFileFormat format)
                || format.isCDCRead()
                || !format.optimizationsEnabled()) {
            return Optional.empty();
        }
        List<String> columns = List.of(scan.requiredSchema().fieldNames());
        // The reader only flags deleted rows. We drop them, so the engine must be about to.
        if ((columns.contains(IS_DELETED) || format.hasTablePath())
                && !(columns.contains(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())
                        && spec.conjuncts().stream().anyMatch(DeltaTable::keepsLiveRows))) {
            return Optional.empty();
        }
        return Optional.of(new DeltaTable(format, index.rootPaths().head()));
    }

    static Optional<DeltaTable> of(HadoopFsRelation relation) {
        return relation.fileFormat() instanceof DeltaParquetFileFormat format
                ? Optional.of(
                        new DeltaTable(format, relation.location().rootPaths().head()))
                : Optional.empty();
    }

    /** Empty for a column that the reader makes up. */
    Optional<WantedColumn> storedColumn(String name) {
        return Stream.of(format.referenceSchema().fields())
                .filter(field -> field.name().equalsIgnoreCase(name))
                .findFirst()
                .map(field -> new WantedColumn(
                        field.metadata().contains(PHYSICAL_NAME)
                                ? field.metadata().getString(PHYSICAL_NAME)
                                : name,
                        null));
    }

    /** The file that holds a range's deletion vector, up to that vector's end. */
    List<HadoopSlices.Piece> deletionVector(PartitionedFile file) {
        if (!file.otherConstantMetadataColumnValues().contains(VECTOR)) {
            return List.of();
        }
        DeletionVectorDescriptor vector =
                DeletionVectorDescriptor.deserializeFromBase64(DeletionVectors.descriptor(file));
        return vector.isOnDisk()
                ? List.of(new HadoopSlices.Piece(
                        vector.absolutePath(root),
                        0,
                        (long) vector.offset().<Integer>getOrElse(() -> 0) + vector.sizeInBytes()))
                : List.of();
    }

    /** The conjunct that Delta adds once a table has deletion vectors. It is no part of a filter's key. */
    private static boolean keepsLiveRows(Expression conjunct) {
        return conjunct instanceof EqualTo equal
                && equal.left() instanceof Attribute flag
                && flag.name().equals(IS_DELETED)
                && equal.right() instanceof Literal value
                && Byte.valueOf((byte) 0).equals(value.value());
    }

    @Override
    public boolean isDeleteFilter(Expression conjunct) {
        return keepsLiveRows(conjunct)
                || (conjunct instanceof IsNotNull check
                        && check.child() instanceof Attribute flag
                        && flag.name().equals(IS_DELETED));
    }

    @Override
    public Offsets offsets() {
        return Offsets.ROW_INDEX;
    }

    @Override
    public String columnMapping(StructField column) {
        StructType schema = format.referenceSchema();
        return format.columnMappingMode().name()
                + Stream.of(schema.fields())
                        .filter(field -> field.name().equalsIgnoreCase(column.name()))
                        .map(field -> new StructType().add(field).json())
                        .collect(joining());
    }

    @Override
    public String readerState() {
        return format.columnMappingMode().name() + format.referenceSchema().json() + format.tablePath();
    }

    @Override
    public Map<Path, FileVersion> versions(Collection<PartitionedFile> files, StorageScope scope, Configuration conf)
            throws IOException {
        boolean encrypted = FileSystems.isInEncryptionZone(root, conf);
        Map<Path, FileVersion> versions = new HashMap<>();
        for (PartitionedFile file : files) {
            if (file.otherConstantMetadataColumnValues()
                    .get(VECTOR_TYPE)
                    .exists(type -> type != RowIndexFilterType.IF_CONTAINED)) {
                throw new IOException("Not a deletion vector: " + file);
            }
            String location = file.toPath().toString();
            // Some writers give a file another time when they add it again with a deletion vector.
            FileVersion version = FileVersion.tagged(
                    scope,
                    location,
                    file.fileSize(),
                    FileVersion.isWriteOnce(location) ? "" : "added " + file.modificationTime());
            versions.put(file.toPath(), encrypted ? version.asConfidential() : version);
        }
        return versions;
    }

    @Override
    public @Nullable Deletes deletes(StructType schema) {
        return format.hasTablePath()
                ? new DeletionVectors(format.tablePath().get(), List.of(schema.fieldNames()))
                : null;
    }

    private record DeletionVectors(String tablePath, List<String> scanColumns) implements Deletes {
        /** Delta adds these two columns to every scan with the table's first vector. Reading them would open each file. */
        @Override
        public @Nullable Rows makeUp(int[] columns, int[] offsets) {
            int[] ordinals = scanColumns.stream()
                    .mapToInt(List.of(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME(), IS_DELETED)::indexOf)
                    .toArray();
            if (IntStream.of(columns).anyMatch(column -> ordinals[column] < 0)) {
                return null;
            }
            PrimitiveIterator.OfInt unread = IntStream.of(offsets).iterator();
            return new Rows(
                    new Rows.Reader() {
                        @Override
                        public @Nullable Object next() {
                            return unread.hasNext()
                                    ? new GenericInternalRow(new Object[] {(long) unread.nextInt(), (byte) 0})
                                    : null;
                        }

                        @Override
                        public void close() {}
                    },
                    ordinals,
                    0);
        }

        @Override
        public @Nullable Fingerprint id(PartitionedFile file) {
            return file.otherConstantMetadataColumnValues().contains(VECTOR)
                    ? Fingerprint.of("delta vector")
                            .add(tablePath)
                            .add(descriptor(file))
                            .build()
                    : null;
        }

        @Override
        public PartitionedFile withoutDeletes(PartitionedFile file) {
            return PartitionedFiles.withMetadata(
                    file, file.otherConstantMetadataColumnValues().removedAll(Scala.seq(List.of(VECTOR, VECTOR_TYPE))));
        }

        @Override
        public void forEachDeletedOffset(PartitionedFile file, Configuration conf, LongConsumer action) {
            StoredBitmap vector = StoredBitmap.create(
                    DeletionVectorDescriptor.deserializeFromBase64(descriptor(file)), new Path(tablePath));
            LongStream.of(vector.load(new HadoopFileSystemDVStore(conf)).toArray())
                    .forEach(action);
        }

        private static String descriptor(PartitionedFile file) {
            return (String) file.otherConstantMetadataColumnValues().apply(VECTOR);
        }
    }
}
