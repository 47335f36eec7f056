package io.lakecache.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import java.util.List;
import org.junit.jupiter.api.Test;

class TaskPlannerTest {
    /** A range is its count of candidates: negative if unselective, and 7 if unknown. */
    private static final List<List<Integer>> TASKS =
            List.of(List.of(0, 0), List.of(10, 0), List.of(11), List.of(7), List.of(-1, 0), List.of(12), List.of(13));

    @Test
    void emptyRangesAreDroppedAndCachedTasksMergedInOrder() {
        Counters counters = new Counters();
        assertThat(TaskPlanner.plan(TASKS, TaskPlannerTest::known, TaskPlanner.Layout.FREE, 2, counters))
                .extracting(TaskPlanner.Task::ranges)
                .containsExactly(List.of(10, 11), List.of(7), List.of(-1), List.of(12, 13));
        assertThat(counters.get(Counter.PREDICATE_HITS)).isEqualTo(4);
        assertThat(counters.get(Counter.SKIPPED_ROWS)).isEqualTo(400);
    }

    @Test
    void aFixedLayoutKeepsEveryTask() {
        assertThat(TaskPlanner.plan(TASKS, TaskPlannerTest::known, TaskPlanner.Layout.FIXED, 2, new Counters()))
                .extracting(TaskPlanner.Task::ranges)
                .containsExactly(
                        List.of(), List.of(10), List.of(11), List.of(7), List.of(-1), List.of(12), List.of(13));
    }

    private static RangeSummary known(int candidates) {
        return candidates == 7
                ? null
                : new RangeSummary(Fingerprint.of("range").build(), candidates, 100, 0, 0, "node");
    }
}
