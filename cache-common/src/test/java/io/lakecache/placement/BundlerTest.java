package io.lakecache.placement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BundlerTest {
    private static List<List<Integer>> bundle(int ranges, int nodes, int cores) {
        Bundler<Integer> bundler =
                new Bundler<>(range -> range % nodes, range -> range % 100 == 0 ? 1 : 1 / 16.0, cores);
        return Lists.partition(IntStream.range(0, ranges).boxed().toList(), 1_000).stream()
                .flatMap(batch -> bundler.bundle(batch).stream())
                .toList();
    }

    @Test
    void givesEachRangeOnceWithOthersOfItsNode() {
        List<List<Integer>> bundles = bundle(20_000, 3, 2);

        assertThat(bundles.stream().flatMap(List::stream).sorted().toList())
                .isEqualTo(IntStream.range(0, 20_000).boxed().toList());
        assertThat(bundles).hasSizeLessThan(2_500).allSatisfy(bundle -> {
            assertThat(bundle).hasSizeBetween(1, 16).allMatch(range -> range % 3 == bundle.get(0) % 3);
            assertThat(bundle.size() == 1 || bundle.stream().noneMatch(range -> range % 100 == 0))
                    .as("a full range is alone")
                    .isTrue();
        });
    }

    @Test
    void leavesAloneWhatTheNodesCanReadSideBySide() {
        assertThat(bundle(20_000, 100, 16)).hasSize(20_000);
    }
}
