package io.lakecache.config;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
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
        Map<Boolean, List<Budget>> memory = Stream.of(Budget.values())
                .filter(Budget::isMemory)
                .collect(Collectors.partitioningBy(Budget::isFilledByScans));
        checkShare(
                all,
                requireNonNull(memory.get(true)),
                MAX_HEAP_PERCENT,
                "the memory budgets together may take half of the heap");
        checkShare(
                all,
                requireNonNull(memory.get(false)),
                MAX_HEAP_PERCENT / 2,
                "results, metadata and key indexes together may take a quarter of the heap");
        return Collections.unmodifiableMap(all);
    }

    private static void checkShare(Map<Budget, Long> all, List<Budget> budgets, int percent, String rule) {
        long limit = Budget.percentOfHeap(percent);
        ToLongFunction<Budget> bytes = budget -> requireNonNull(all.get(budget));
        if (budgets.stream().mapToDouble(bytes::applyAsLong).sum() > limit) {
            throw new InvalidSettingException(
                    Collections.max(budgets, Comparator.comparingLong(bytes)).key(), rule + ", " + limit + " bytes");
        }
    }
}
