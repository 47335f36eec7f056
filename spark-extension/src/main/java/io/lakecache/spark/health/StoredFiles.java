package io.lakecache.spark.health;

import io.lakecache.health.StoredFile;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Scala;
import io.lakecache.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.delta.DeltaParquetFileFormat;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Lists the data files of a resolved table. */
public final class StoredFiles {
    private StoredFiles() {}

    /** Empty for any but an Iceberg, Delta Lake or file table. */
    public static Optional<List<StoredFile>> of(LogicalPlan table, boolean onlyWritable) {
        if (table instanceof LogicalRelation relation && relation.relation() instanceof HadoopFsRelation files) {
            return Optional.of(of(files.location()));
        }
        if (Libraries.HAS_DELTA
                && table instanceof DataSourceV2Relation relation
                && relation.table() instanceof DeltaTableV2 delta) {
            return Optional.of(of(((HadoopFsRelation) delta.toBaseRelation()).location()));
        }
        return Libraries.HAS_ICEBERG && table instanceof DataSourceV2Relation relation
                ? IcebergFiles.of(relation).map(files -> files.list(onlyWritable))
                : Optional.empty();
    }

    static List<StoredFile> of(FileIndex index) {
        List<StoredFile> files = new ArrayList<>();
        for (PartitionDirectory directory : Scala.list(index.listFiles(Scala.seq(List.of()), Scala.seq(List.of())))) {
            StoredFile.Partition partition = partition(index.partitionSchema(), directory.values());
            for (FileStatusWithMetadata file : Scala.list(directory.files())) {
                String location = file.getPath().toString();
                boolean hasVector = Libraries.HAS_DELTA
                        && file.metadata().contains(DeltaParquetFileFormat.FILE_ROW_INDEX_FILTER_ID_ENCODED());
                files.add(new StoredFile(location, file.getLen(), partition, hasVector ? Set.of(location) : Set.of()));
            }
        }
        return files;
    }

    private static StoredFile.Partition partition(StructType columns, InternalRow values) {
        List<String> names = new ArrayList<>();
        List<String> conjuncts = new ArrayList<>();
        for (StructField column : columns.fields()) {
            Object value = values.isNullAt(names.size()) ? null : values.get(names.size(), column.dataType());
            names.add(column.name() + "=" + CatalystTypeConverters.convertToScala(value, column.dataType()));
            conjuncts.add(Conditions.equal(Dialect.SPARK.quote(List.of(column.name())), value, column.dataType()));
        }
        return new StoredFile.Partition(String.join("/", names), Conditions.all(conjuncts));
    }
}
