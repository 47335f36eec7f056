package io.lakecache.spark.health;

import io.lakecache.health.StoredFile;
import io.lakecache.sql.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.iceberg.types.Type;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.jspecify.annotations.Nullable;

/** The data files of an Iceberg table. Its catalog has a function for each partition transform. */
final class IcebergFiles {
    private static final Pattern TRANSFORM = Pattern.compile("(year|month|day|hour)|(bucket|truncate)\\[(\\d+)]");

    private final Table table;
    private final @Nullable Long snapshot;
    private final String catalog;

    private IcebergFiles(SparkTable resolved, String catalog) {
        this.table = resolved.table();
        this.snapshot = resolved.snapshotId();
        this.catalog = catalog;
    }

    static Optional<IcebergFiles> of(DataSourceV2Relation relation) {
        return relation.table() instanceof SparkTable resolved
                        && relation.catalog().isDefined()
                ? Optional.of(
                        new IcebergFiles(resolved, relation.catalog().get().name()))
                : Optional.empty();
    }

    /** No write adds to a partition of an earlier specification. */
    List<StoredFile> list(boolean onlyWritable) {
        List<StoredFile> files = new ArrayList<>();
        Map<List<Object>, StoredFile.Partition> partitions = new HashMap<>();
        try (CloseableIterable<FileScanTask> tasks =
                (snapshot == null ? table.newScan() : table.newScan().useSnapshot(snapshot)).planFiles()) {
            for (FileScanTask task : tasks) {
                if (!onlyWritable || task.spec().specId() == table.spec().specId()) {
                    String name = task.spec().partitionToPath(task.partition());
                    files.add(new StoredFile(
                            task.file().location(),
                            task.file().fileSizeInBytes(),
                            partitions.computeIfAbsent(
                                    List.of(task.spec().specId(), name),
                                    unused -> new StoredFile.Partition(name, condition(task.spec(), task.partition()))),
                            task.deletes().stream()
                                    .map(deletes -> deletes.location() + " " + deletes.contentOffset())
                                    .collect(Collectors.toSet())));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    private String condition(PartitionSpec spec, StructLike values) {
        Map<Integer, String> columns = SparkSchemaUtil.indexQuotedNameById(table.schema());
        List<String> conjuncts = new ArrayList<>();
        for (int place = 0; place < spec.fields().size(); place++) {
            PartitionField field = spec.fields().get(place);
            Type type = spec.partitionType().fields().get(place).type();
            Object value = values.get(place, Object.class);
            Optional.ofNullable(columns.get(field.sourceId()))
                    .flatMap(column -> transformed(field, column)
                            .map(expression -> Conditions.equal(
                                    value == null ? column : expression,
                                    SparkUtil.internalToSpark(type, value),
                                    SparkSchemaUtil.convert(type))))
                    .ifPresent(conjuncts::add);
        }
        return Conditions.all(conjuncts);
    }

    /** Empty for a transform that says nothing of the rows. */
    private Optional<String> transformed(PartitionField field, String column) {
        Matcher transform = TRANSFORM.matcher(field.transform().toString());
        if (!transform.matches()) {
            return Optional.of(column).filter(unused -> field.transform().isIdentity());
        }
        String functions = Dialect.SPARK.quote(List.of(catalog, "system"));
        return Optional.of(
                transform.group(1) != null
                        ? "%s.%ss(%s)".formatted(functions, transform.group(1), column)
                        : "%s.%s(%s, %s)".formatted(functions, transform.group(2), transform.group(3), column));
    }
}
