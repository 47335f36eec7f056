package io.lakecache.placement;

import io.lakecache.config.Limit;
import io.lakecache.filter.FilterIds;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.metrics.Usage;
import io.lakecache.scan.ScanRange;
import io.lakecache.store.MemoryStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Rearranges the tasks of a scan by what the nodes have reported, for an engine whose planner assigns ranges to tasks.
 * Ranges without a match are dropped. Tasks that have only cached rows left are merged, since starting them would
 * cost more than running them. The order of the ranges never changes.
 */
public final class TaskPlanner {
    private static final int SUMMARY_BYTES = 116;

    /** Opening a cached range costs about as much as serving this many rows. */
    private static final int RANGE_COST_ROWS = 1_000;

    private final MemoryStore<RangeSummary> summaries;

    public TaskPlanner(Limit memory) {
        summaries = new MemoryStore<>(
                memory, summary -> SUMMARY_BYTES + 2L * summary.node().length());
    }

    /** Ranges to read in one task, and the node that has cached most of them, if any. */
    public record Task<R>(List<R> ranges, @Nullable String node) {}

    /** Whether the engine depends on the number and order of a scan's tasks. */
    public enum Layout {
        FIXED,
        FREE
    }

    public void record(RangeSummary summary) {
        summaries.put(summary.key(), summary);
    }

    /** Gives what is known of each range of a scan. */
    public Function<ScanRange, @Nullable RangeSummary> summaries(FilterIds filter) {
        Fingerprint target = filter.target();
        Fingerprint all = filter.id();
        boolean narrowerCover = !filter.covers().stream().allMatch(FilterIds.Cover::holdsTarget);
        return range -> {
            RangeSummary own = target == null ? null : summaries.find(range.key(target));
            return own != null && !(own.isUnselective() && narrowerCover) ? own : summaries.find(range.key(all));
        };
    }

    public void clear(IntPredicate folders) {
        summaries.clear(folders);
    }

    public void reportMemory(Usage.Entries usage) {
        summaries.report(usage);
    }

    public long memoryBytes() {
        return summaries.usedBytes();
    }

    /** Whether the stock scan will do just as well. */
    public static <R> boolean isAllUnselective(List<List<R>> tasks, Function<R, @Nullable RangeSummary> known) {
        return tasks.stream()
                .flatMap(List::stream)
                .allMatch(range -> Optional.ofNullable(known.apply(range))
                        .filter(RangeSummary::isUnselective)
                        .isPresent());
    }

    /** Merging leaves about {@code parallelism} tasks. Dropped ranges count as hits. */
    public static <R> List<Task<R>> plan(
            List<List<R>> tasks,
            Function<R, @Nullable RangeSummary> known,
            Layout layout,
            int parallelism,
            Counters counters) {
        List<Draft<R>> drafts =
                tasks.stream().map(ranges -> Draft.of(ranges, known, counters)).toList();
        long share = drafts.stream()
                        .filter(draft -> draft.allCached)
                        .mapToLong(draft -> draft.cost)
                        .sum()
                / Math.max(1, parallelism);
        List<Draft<R>> merged = new ArrayList<>();
        for (Draft<R> draft : drafts) {
            Draft<R> last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (layout == Layout.FIXED) {
                merged.add(draft);
            } else if (last != null
                    && last.allCached
                    && draft.allCached
                    && Objects.equals(last.node, draft.node)
                    && last.cost + draft.cost / 2 <= share) {
                last.ranges.addAll(draft.ranges);
                last.cost += draft.cost;
            } else if (!draft.ranges.isEmpty()) {
                merged.add(draft);
            }
        }
        return merged.stream()
                .map(draft -> new Task<>(draft.ranges, draft.node))
                .toList();
    }

    private static final class Draft<R> {
        final List<R> ranges = new ArrayList<>();

        @Nullable
        String node;

        boolean allCached = true;
        long cost;

        static <R> Draft<R> of(List<R> ranges, Function<R, @Nullable RangeSummary> known, Counters counters) {
            Draft<R> draft = new Draft<>();
            Map<String, Integer> holders = new HashMap<>();
            for (R range : ranges) {
                RangeSummary summary = known.apply(range);
                if (summary != null && summary.candidates() == 0) {
                    summary.countSkip(counters);
                    continue;
                }
                draft.ranges.add(range);
                draft.allCached &= summary != null && !summary.isUnselective();
                if (summary != null) {
                    draft.cost += RANGE_COST_ROWS + (long) summary.candidates();
                    holders.merge(summary.node(), 1, Integer::sum);
                }
            }
            draft.node = holders.entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .map(Map.Entry::getKey)
                    .orElse(null);
            return draft;
        }
    }
}
