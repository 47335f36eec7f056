package io.lakecache.health;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What compaction would do for one partition.
 *
 * @param score its delete files, and its small files if it has more than one
 * @param untidy the files that compaction would replace
 */
public record PartitionHealth(
        StoredFile.Partition partition,
        long dataFiles,
        long smallFiles,
        long deleteFiles,
        long bytes,
        long score,
        List<StoredFile> untidy) {
    /** The highest scores first. */
    public static List<PartitionHealth> of(Collection<StoredFile> files, HealthSettings settings) {
        return files.stream().collect(Collectors.groupingBy(StoredFile::partition)).entrySet().stream()
                .map(group -> of(group.getKey(), group.getValue(), settings.smallFileBytes()))
                .sorted(Comparator.comparingLong(PartitionHealth::score)
                        .reversed()
                        .thenComparing(health -> health.partition().name()))
                .toList();
    }

    private static PartitionHealth of(StoredFile.Partition partition, List<StoredFile> files, long smallBytes) {
        long small = files.stream().filter(file -> file.bytes() < smallBytes).count();
        long deletes = files.stream()
                .flatMap(file -> file.deletes().stream())
                .distinct()
                .count();
        long score = deletes + (small > 1 ? small : 0);
        return new PartitionHealth(
                partition,
                files.size(),
                small,
                deletes,
                files.stream().mapToLong(StoredFile::bytes).sum(),
                score,
                files.stream()
                        .filter(file -> score > 0
                                && (file.bytes() < smallBytes || !file.deletes().isEmpty()))
                        .toList());
    }
}
