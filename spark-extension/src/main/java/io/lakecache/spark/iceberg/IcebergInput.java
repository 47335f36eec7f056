package io.lakecache.spark.iceberg;

import io.lakecache.index.IndexedRange;
import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.read.RangeInput;
import io.lakecache.spark.read.Rows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.encryption.EncryptingFileIO;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One range of an Iceberg data file. */
record IcebergInput(IcebergReaders readers, TaskRange part) implements RangeInput {
    @Override
    public @Nullable ScanRange range() {
        return part.range();
    }

    @Override
    public String location() {
        return part.task().file().location();
    }

    @Override
    public IndexedRange.@Nullable Portable portable(List<Integer> wanted) {
        List<String> ids = wanted.stream()
                .map(columns()::get)
                .flatMap(
                        field -> IndexedRange.Portable.column(
                                field.fieldId(), field.type().toString(), field.initialDefault() != null)
                                .stream())
                .toList();
        if (ids.size() < wanted.size()
                || part.task().file().format() != FileFormat.PARQUET
                || readers.template().table().properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
            return null;
        }
        return new IndexedRange.Portable(ids, (position, buffer, offset, length) -> {
            try (SeekableInputStream in =
                    readers.template().io().newInputFile(part.task().file()).newStream()) {
                in.seek(position);
                IOUtil.readFully(in, buffer, offset, length);
            }
        });
    }

    @Override
    public void checkAccess() throws IOException {
        InputFile file = readers.template().io().newInputFile(part.task().file());
        if (file instanceof HadoopInputFile) {
            // Some of Hadoop's file systems tell anyone that a file exists.
            file.newStream().close();
        } else {
            CachedInputFile.checkAccess(file);
        }
    }

    @Override
    public Rows readAll() {
        return read(IntStream.range(0, columns().size()).toArray(), true);
    }

    @Override
    public Rows read(int[] wanted, int[] offsets, boolean mayPrune) {
        return read(wanted, mayPrune);
    }

    private Rows read(int[] wanted, boolean mayPrune) {
        List<Types.NestedField> all = columns();
        List<Types.NestedField> fields =
                new ArrayList<>(IntStream.of(wanted).mapToObj(all::get).toList());
        int offset = fields.stream()
                .map(Types.NestedField::fieldId)
                .toList()
                .indexOf(MetadataColumns.ROW_POSITION.fieldId());
        if (offset < 0) {
            offset = fields.size();
            fields.add(MetadataColumns.ROW_POSITION);
        }
        // The residual may name columns that are not read, and the ORC reader cannot bind it then.
        FileScanTask task =
                mayPrune && wanted.length == all.size() ? part.withoutDeletes() : part.unprunedWithoutDeletes();
        return new Rows(
                readers.openStock(task, new Schema(fields)),
                all.stream().mapToInt(fields::indexOf).toArray(),
                offset);
    }

    @Override
    public Rows.Reader readStock() {
        return readers.openStock(part.asStock(), readers.template().projection());
    }

    @Override
    public @Nullable Fingerprint deletes() {
        return part.deletesId();
    }

    @Override
    public void forEachDeletedOffset(LongConsumer action) throws IOException {
        if (!part.hasEqualityDeletes()) {
            FileIO io = EncryptingFileIO.combine(
                    readers.template().io(), readers.template().table().encryption());
            new BaseDeleteLoader(io::newInputFile)
                    .loadPositionDeletes(
                            part.task().deletes(), part.task().file().location())
                    .forEach(action);
            return;
        }
        Schema flags = new Schema(MetadataColumns.ROW_POSITION, MetadataColumns.IS_DELETED);
        try (Rows rows = new Rows(readers.openStock(part.unpruned(), flags), new int[0], 0)) {
            while (rows.advance()) {
                for (int position = 0; position < rows.size(); position++) {
                    if (rows.row(position).getBoolean(1)) {
                        action.accept(rows.offset(position));
                    }
                }
            }
        }
    }

    private List<Types.NestedField> columns() {
        return readers.template().projection().columns();
    }
}
