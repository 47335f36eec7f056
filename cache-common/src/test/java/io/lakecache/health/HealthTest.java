package io.lakecache.health;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HealthTest {
    private static final long SMALL = 100;
    private static final List<StoredFile> FILES = List.of(
            file("tidy", SMALL),
            file("tidy", 1),
            file("small", 1),
            file("small", 2),
            file("small", SMALL),
            file("deleted", SMALL, "x", "y"),
            file("deleted", SMALL + 1, "y", "z"));

    @Test
    void theScoreCountsWhatCompactionWouldRemove() {
        assertThat(PartitionHealth.of(FILES, new HealthSettings(SMALL, 0, 0)))
                .map(health -> health.partition().name() + " " + health.score() + " "
                        + health.untidy().size())
                .containsExactly("deleted 3 2", "small 2 2", "tidy 0 0");
    }

    @Test
    void writesAreDelayedOrRefusedOnlyAboveTheThresholds() throws InterruptedException {
        assertThat(Throttle.of("t", FILES, new HealthSettings(SMALL, 0, 0))).isEmpty();
        long start = System.currentTimeMillis();
        Map<StoredFile.Partition, Throttle> throttles = Throttle.of("t", FILES, new HealthSettings(SMALL, 1, 2));

        assertThat(throttles).containsOnlyKeys(partition("deleted"), partition("small"));
        assertThatThrownBy(throttles.get(partition("deleted"))::enforce)
                .hasMessageContaining(
                        "the partition deleted of t has a health score of 3 (0 small files, 3 delete files), and table-health.refuse-score is 2");
        throttles.get(partition("small")).enforce();
        assertThat(System.currentTimeMillis() - start).isGreaterThanOrEqualTo(100);
    }

    private static StoredFile file(String partition, long bytes, String... deletes) {
        return new StoredFile(partition + bytes, bytes, partition(partition), Set.of(deletes));
    }

    private static StoredFile.Partition partition(String name) {
        return new StoredFile.Partition(name, "");
    }
}
