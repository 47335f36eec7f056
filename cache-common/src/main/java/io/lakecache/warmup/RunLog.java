package io.lakecache.warmup;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * The runs of a cluster's tasks, newest first. A running one is also its task's lease: whoever adds it runs the task, and
 * renews it until the end. These records are a stored format.
 *
 * @param lastStarts by task id, when the last run that was not cut short began
 */
record RunLog(List<Run> runs, Map<String, Long> lastStarts) {
    static final RunLog EMPTY = new RunLog(List.of(), Map.of());
    static final Duration LEASE = Duration.ofSeconds(30);
    static final Duration HISTORY = Duration.ofDays(7);
    static final int MAX_RUNS_OF_A_TASK = 100;

    private static final int MAX_RUNS = 1_000;
    private static final int MAX_TEXT = 1_000;

    enum State {
        RUNNING,
        SUCCESS,
        FAILED,
        /** Its process stopped. The task is due again. */
        INTERRUPTED
    }

    /** {@code seenMillis} is when it was last renewed, or when it ended. */
    record Run(
            String id,
            Definitions.Task task,
            String runner,
            long startMillis,
            long seenMillis,
            State state,
            int progress,
            String message) {
        static Run start(Definitions.Task task, String runner, Instant now) {
            Definitions.Task brief = new Definitions.Task(
                    task.id(),
                    task.name(),
                    task.createdMillis(),
                    task.owner(),
                    shorten(task.definition()),
                    task.properties(),
                    task.schedule());
            return new Run(
                    UUID.randomUUID().toString(),
                    brief,
                    runner,
                    now.toEpochMilli(),
                    now.toEpochMilli(),
                    State.RUNNING,
                    0,
                    "");
        }

        Run at(Instant now, State newState, int newProgress, String newMessage) {
            return new Run(
                    id, task, runner, startMillis, now.toEpochMilli(), newState, newProgress, shorten(newMessage));
        }

        Run interrupted(Instant now) {
            return at(now, State.INTERRUPTED, progress, "The process that ran the task has stopped");
        }

        boolean isLapsed(Instant now) {
            return state == State.RUNNING
                    && Instant.ofEpochMilli(seenMillis).plus(LEASE).isBefore(now);
        }

        private static String shorten(String text) {
            return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT) + "...";
        }
    }

    Optional<Run> latest(Definitions.Task task) {
        return runs.stream().filter(run -> run.task().id().equals(task.id())).findFirst();
    }

    /** Adds a run, or replaces its earlier record. */
    RunLog with(Run run) {
        List<Run> all = new ArrayList<>(runs);
        all.removeIf(other -> other.id().equals(run.id()));
        all.add(run);
        all.sort(Comparator.comparingLong(Run::startMillis).reversed());
        Map<String, Long> starts = new HashMap<>(lastStarts);
        if (run.state() == State.SUCCESS || run.state() == State.FAILED) {
            starts.put(run.task().id(), run.startMillis());
        }
        return new RunLog(all, starts);
    }

    /** Ends the runs whose lease has lapsed, and bounds the history. */
    RunLog tidied(Instant now, Set<String> taskIds) {
        Map<String, Integer> counts = new HashMap<>();
        List<Run> kept = new ArrayList<>();
        for (Run run : runs) {
            if (run.isLapsed(now)) {
                kept.add(run.interrupted(now));
            } else if (run.state() == State.RUNNING
                    || (counts.merge(run.task().name(), 1, Integer::sum) <= MAX_RUNS_OF_A_TASK
                            && kept.size() < MAX_RUNS
                            && Instant.ofEpochMilli(run.startMillis())
                                    .plus(HISTORY)
                                    .isAfter(now))) {
                kept.add(run);
            }
        }
        Map<String, Long> starts = new HashMap<>(lastStarts);
        starts.keySet().retainAll(taskIds);
        return new RunLog(kept, starts);
    }
}
