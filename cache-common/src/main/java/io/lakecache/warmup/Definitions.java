package io.lakecache.warmup;

import io.lakecache.sql.TablePattern;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What users have asked of a cluster. These records are a stored format.
 *
 * @param preload null until a statement has set the list
 */
record Definitions(List<Task> tasks, @Nullable Preload preload, List<Rule> rules) {
    static final Definitions EMPTY = new Definitions(List.of(), null, List.of());

    /** {@code schedule} is null for a task that runs once. */
    record Task(
            String id,
            String name,
            long createdMillis,
            Owner owner,
            String definition,
            Map<String, String> properties,
            @Nullable Schedule schedule) {
        private static final Duration ONE_OFF_LIFE = Duration.ofDays(1);

        /** Null if it lasts until it is dropped. */
        @Nullable
        Instant expiry() {
            return schedule == null ? Instant.ofEpochMilli(createdMillis).plus(ONE_OFF_LIFE) : null;
        }

        boolean isLive(Instant now) {
            Instant expiry = expiry();
            return expiry == null || expiry.isAfter(now);
        }

        /** However many runs were missed, one is due. */
        boolean isDue(@Nullable Long lastStartMillis, Instant now) {
            if (schedule == null) {
                return lastStartMillis == null;
            }
            return !schedule.nextAfter(
                            Instant.ofEpochMilli(lastStartMillis == null ? createdMillis - 1 : lastStartMillis))
                    .isAfter(now);
        }
    }

    /** {@code replaced} is the configured list that this one took the place of. */
    record Preload(List<TablePattern> tables, Owner owner, List<TablePattern> replaced) {}

    record Rule(TablePattern pattern, boolean allow) {}

    Definitions withTasks(List<Task> others) {
        return new Definitions(others, preload, rules);
    }

    Definitions withPreload(Preload other) {
        return new Definitions(tasks, other, rules);
    }

    Definitions withRules(List<Rule> others) {
        return new Definitions(tasks, preload, others);
    }
}
