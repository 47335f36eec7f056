package io.lakecache.spark.files;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.keys.ExpressionKey;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.node.StorageRights;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;

/** Identifies the rows of a Delta or file table in a plan. */
public final class FileVersions {
    private static final Set<String> FORMATS = Stream.of(
                    "parquet.ParquetFileFormat",
                    "orc.OrcFileFormat",
                    "csv.CSVFileFormat",
                    "text.TextFileFormat",
                    "json.JsonFileFormat")
            .map(name -> "org.apache.spark.sql.execution.datasources." + name)
            .collect(Collectors.toUnmodifiableSet());

    private FileVersions() {}

    /** Empty unless every file has a version. Without {@code versioned}, the id outlasts changes to the files. */
    public static Optional<Fingerprint> of(HadoopFsRelation relation, boolean versioned) throws IOException {
        boolean delta = FileTable.isDelta(relation);
        if (!delta && !(FORMATS.contains(relation.fileFormat().getClass().getName()) && FileTable.isListed(relation))) {
            return Optional.empty();
        }
        Fingerprint.Builder id = Fingerprint.of("file table")
                .add(relation.fileFormat().getClass().getName())
                .add(Scala.map(relation.options()))
                .add(relation.dataSchema().json())
                .add(relation.partitionSchema().json())
                .add(String.valueOf(relation.bucketSpec()));
        Scala.list(relation.location().rootPaths()).forEach(root -> id.add(root.toString()));
        if (!versioned) {
            return Optional.of(id.build());
        }
        FileSourceOptions options = new FileSourceOptions(relation.options());
        if (options.ignoreCorruptFiles() || options.ignoreMissingFiles()) {
            return Optional.empty();
        }
        return (delta ? DeltaVersions.of(relation.location()) : listing(relation))
                .map(version -> id.add(version).build());
    }

    public static boolean isDelta(HadoopFsRelation relation) {
        return FileTable.isDelta(relation);
    }

    /** For a relation that has a version. */
    public static Instant lastWrite(HadoopFsRelation relation) {
        return FileTable.isDelta(relation)
                ? DeltaVersions.lastWrite(relation.location())
                : Instant.ofEpochMilli(partitions(relation).stream()
                        .flatMap(partition -> Scala.list(partition.files()).stream())
                        .mapToLong(FileStatusWithMetadata::getModificationTime)
                        .max()
                        .orElse(0));
    }

    private static List<PartitionDirectory> partitions(HadoopFsRelation relation) {
        return Scala.list(relation.location().listFiles(Scala.seq(List.of()), Scala.seq(List.of())));
    }

    /** The files that Spark has listed, each at the version that it has now. */
    private static Optional<Fingerprint> listing(HadoopFsRelation relation) throws IOException {
        Configuration conf = relation.sparkSession().sessionState().newHadoopConfWithOptions(relation.options());
        IntConsumer guard = SparkNode.get()
                .cache()
                .results()
                .listingGuard(relation.location().rootPaths().mkString(","));
        List<PartitionDirectory> partitions = partitions(relation);
        Map<Path, Long> lengths = new HashMap<>();
        partitions.forEach(
                partition -> Scala.list(partition.files()).forEach(file -> lengths.put(file.getPath(), file.getLen())));
        guard.accept(lengths.size());
        Map<Path, FileVersion> versions =
                ListedTable.versions(lengths, StorageRights.of(conf).scope(), conf);
        guard.accept(lengths.size());
        if (versions.size() < lengths.size()) {
            return Optional.empty();
        }
        Fingerprint.Builder id = Fingerprint.of("listing");
        for (PartitionDirectory partition : partitions) {
            id.add(ExpressionKey.of(partition.values(), relation.partitionSchema())
                    .orElseThrow());
            id.addUnordered(Scala.list(partition.files()).stream()
                    .map(file -> Fingerprint.of("listed")
                            .add(requireNonNull(versions.get(file.getPath())).id())
                            .add(file.getModificationTime())
                            .build())
                    .toList());
        }
        return Optional.of(id.build());
    }
}
