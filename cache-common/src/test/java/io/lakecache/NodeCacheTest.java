package io.lakecache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.config.Admission;
import io.lakecache.config.Budget;
import io.lakecache.config.NodeSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NodeCacheTest {
    @TempDir
    Path directory;

    @Test
    void catalogsShareOneCacheUntilTheLastLeaves() {
        NodeCache first = NodeCache.acquire(settings(Map.of()));
        try (NodeCache second = NodeCache.acquire(settings(Map.of()))) {
            assertThat(second).isSameAs(first);
            first.close();
            try (NodeCache third = NodeCache.acquire(settings(Map.of()))) {
                assertThat(third).isSameAs(first);
            }
        }
        try (NodeCache later = NodeCache.acquire(settings(Map.of()))) {
            assertThat(later).isNotSameAs(first);
        }
    }

    @Test
    void catalogsMustAgreeOnBudgets() {
        try (NodeCache cache = NodeCache.acquire(settings(Map.of(Budget.ROW_DISK, 1L << 20)))) {
            assertThat(cache.statistics()).containsEntry("rowCache.diskMaxBytes", 1L << 20);
            assertThatThrownBy(() -> NodeCache.acquire(settings(Map.of())))
                    .hasMessageContaining("lakecache.row-cache.max-size")
                    .hasMessageContaining("another catalog");
        }
    }

    @Test
    void unwritableDirectoryIsNamed() throws IOException {
        Path underFile = Files.createFile(directory.resolve("file")).resolve("cache");
        assertThatThrownBy(() -> NodeCache.acquire(new NodeSettings(List.of(underFile), 4096, Map.of())))
                .hasMessageContaining("lakecache.directories")
                .hasMessageContaining(directory.resolve("file").toString());
    }

    @Test
    void invalidSettingsAreNamed() {
        assertThatThrownBy(() -> settings(Map.of(Budget.ROW_MEMORY, Long.MAX_VALUE)))
                .hasMessageContaining("lakecache.row-cache.max-memory");
        assertThatThrownBy(() -> settings(Map.of(Budget.BLOCK_DISK, -1L)))
                .hasMessageContaining("lakecache.block-cache.max-size");
        assertThatThrownBy(() -> new NodeSettings(List.of(directory), 1, Map.of()))
                .hasMessageContaining("lakecache.block-cache.page-size");
        assertThatThrownBy(() -> new Admission(0, 0.1)).hasMessageContaining("lakecache.predicate-cache.min-runs");
        assertThatThrownBy(() -> new Admission(1, Double.NaN))
                .hasMessageContaining("lakecache.predicate-cache.max-selectivity");
    }

    @Test
    void directoriesArePrivate() throws IOException {
        NodeCache.acquire(settings(Map.of())).close();
        try (Stream<Path> layers = Files.list(directory)) {
            assertThat(layers)
                    .hasSize(4)
                    .allSatisfy(layer -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(layer)))
                            .isEqualTo("rwx------"));
        }
    }

    private NodeSettings settings(Map<Budget, Long> budgets) {
        return new NodeSettings(List.of(directory), 4096, budgets);
    }
}
