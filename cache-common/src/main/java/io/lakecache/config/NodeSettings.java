package io.lakecache.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a node keeps its caches, and how large they may grow.
 *
 * @param directories each gets an equal share of every disk budget
 * @param budgets those left out take their defaults
 */
public record NodeSettings(List<Path> directories, long pageSizeBytes, Map<Budget, Long> budgets) {
    public static final String DIRECTORIES = "directories";
    public static final String PAGE_SIZE = "block-cache.page-size";
    public static final long DEFAULT_PAGE_SIZE_BYTES = 1 << 20;

    private static final int MAX_HEAP_PERCENT = 50;

    public NodeSettings {
        directories = directories.stream()
                .map(path -> path.toAbsolutePath().normalize())
                .distinct()
                .toList();
        if (directories.isEmpty()) {
            throw new InvalidSettingException(DIRECTORIES, "name at least one directory");
        }
        if (pageSizeBytes < 4 << 10 || pageSizeBytes > 16 << 20) {
            throw new InvalidSettingException(PAGE_SIZE, "must be from 4kB to 16MB, not " + pageSizeBytes + " bytes");
        }
        budgets = complete(budgets);
    }

    public static Path defaultDirectory() {
        return Path.of(System.getProperty("java.io.tmpdir", "."), "lakecache-" + System.getProperty("user.name"));
    }

    public long bytes(Budget budget) {
        return budgets.getOrDefault(budget, budget.defaultBytes());
    }

    /** The key of a setting on which the two disagree. */
    public Optional<String> difference(NodeSettings other) {
        if (pageSizeBytes != other.pageSizeBytes) {
            return Optional.of(PAGE_SIZE);
        }
        return Stream.of(Budget.values())
                .filter(budget -> bytes(budget) != other.bytes(budget))
                .map(Budget::key)
                .findFirst();
    }

    private static Map<Budget, Long> complete(Map<Budget, Long> given) {
        Map<Budget, Long> all = new EnumMap<>(Budget.class);
        for (Budget budget : Budget.values()) {
            long bytes = given.getOrDefault(budget, budget.defaultBytes());
            if (bytes < 0) {
                throw new InvalidSettingException(budget.key(), "must not be negative");
            }
            all.put(budget, bytes);
        }
        List<Budget> memory =
                Stream.of(Budget.values()).filter(Budget::isMemory).toList();
        long limit = Budget.percentOfHeap(MAX_HEAP_PERCENT);
        if (memory.stream()
                        .mapToDouble(budget -> requireNonNull(all.get(budget)))
                        .sum()
                > limit) {
            Budget largest =
                    Collections.max(memory, Comparator.comparingLong(budget -> requireNonNull(all.get(budget))));
            throw new InvalidSettingException(
                    largest.key(), "the memory budgets together may take half of the heap, " + limit + " bytes");
        }
        if (requireNonNull(all.get(Budget.RESULT_MEMORY)) > limit / 2) {
            throw new InvalidSettingException(
                    Budget.RESULT_MEMORY.key(), "may take a quarter of the heap, " + limit / 2 + " bytes");
        }
        return Collections.unmodifiableMap(all);
    }
}
