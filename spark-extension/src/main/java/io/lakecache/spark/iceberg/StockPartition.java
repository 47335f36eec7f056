package io.lakecache.spark.iceberg;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.BaseScanTaskGroup;
import org.apache.iceberg.ScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.connector.read.InputPartition;

/** Iceberg's description of a task, whose class is not public. */
record StockPartition(InputPartition partition) implements Serializable {
    private static final ClassValue<Map<String, Field>> FIELDS = new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
            Field[] fields = type.getDeclaredFields();
            AccessibleObject.setAccessible(fields, true);
            return Stream.of(fields).collect(Collectors.toMap(Field::getName, field -> field));
        }
    };

    Table table() {
        return (Table) ((Broadcast<?>) field("tableBroadcast")).value();
    }

    FileIO io() {
        return (FileIO) ((Broadcast<?>) field("fileIOBroadcast")).value();
    }

    Schema projection() {
        return SchemaParser.fromJson((String) field("projectionString"));
    }

    Collection<? extends ScanTask> tasks() {
        return ((ScanTaskGroup<?>) field("taskGroup")).tasks();
    }

    /** The same table, with other tasks and columns. */
    InputPartition with(Collection<? extends ScanTask> tasks, Schema projection) {
        try {
            Constructor<? extends InputPartition> constructor = partition
                    .getClass()
                    .getDeclaredConstructor(
                            Types.StructType.class,
                            ScanTaskGroup.class,
                            Broadcast.class,
                            Broadcast.class,
                            String.class,
                            boolean.class,
                            String[].class,
                            boolean.class);
            constructor.setAccessible(true);
            return constructor.newInstance(
                    field("groupingKeyType"),
                    new BaseScanTaskGroup<>(tasks),
                    field("tableBroadcast"),
                    field("fileIOBroadcast"),
                    SchemaParser.toJson(projection),
                    field("caseSensitive"),
                    new String[0],
                    field("cacheDeleteFilesOnExecutors"));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Unknown version of Iceberg", e);
        }
    }

    private Object field(String name) {
        try {
            return requireNonNull(FIELDS.get(partition.getClass()).get(name), name)
                    .get(partition);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("Unknown version of Iceberg", e);
        }
    }
}
