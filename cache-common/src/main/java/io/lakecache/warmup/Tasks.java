package io.lakecache.warmup;

import io.lakecache.sql.Statement;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.table.Row;
import io.lakecache.warmup.Definitions.Task;
import io.lakecache.warmup.RunLog.Run;
import io.lakecache.warmup.RunLog.State;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Submits, drops and lists tasks. A task's text holds literals, so only its owner and the administrators see it. */
record Tasks(WarmupSettings settings, ClusterState state, WarmupEngine engine, Jobs jobs, Clock clock) {
    private static final int MAX_TASKS = 1_000;
    private static final int MAX_NAME = 128;
    private static final int MAX_DEFINITION = 64 << 10;

    List<Row> submit(Statement.SubmitTask submit, WarmupSession session) throws IOException {
        if (submit.name().isBlank() || submit.name().length() > MAX_NAME) {
            throw submit.position().error("A task's name must have from 1 to " + MAX_NAME + " characters");
        }
        if (submit.job().definition().length() > MAX_DEFINITION) {
            throw submit.position().error("A task's statement can have at most " + MAX_DEFINITION + " characters");
        }
        Owner owner = session.owner();
        // As it will run: without the session's temporary views and credentials.
        engine.actFor(owner, background -> {
            jobs.validate(submit.job(), background);
            return owner;
        });
        Instant now = clock.instant();
        Task task = new Task(
                UUID.randomUUID().toString(),
                submit.name(),
                now.toEpochMilli(),
                owner,
                submit.job().definition(),
                submit.options().values(),
                submit.schedule() == null
                        ? null
                        : Schedule.of(submit.schedule(), now, ZoneId.of(owner.timeZone(), ZoneId.SHORT_IDS)));
        state.definitions().update(before -> {
            List<Task> tasks = live(before);
            if (tasks.stream().anyMatch(other -> other.name().equalsIgnoreCase(task.name()))) {
                throw submit.position().error("A task named " + task.name() + " already exists");
            }
            if (tasks.size() >= MAX_TASKS) {
                throw submit.position().error("A cluster can have at most " + MAX_TASKS + " tasks");
            }
            return before.withTasks(
                    Stream.concat(tasks.stream(), Stream.of(task)).toList());
        });
        return List.of(Row.of(task.name(), "SUBMITTED"));
    }

    void drop(Statement.DropTask drop, String user) throws IOException {
        state.definitions().update(before -> {
            Task task = live(before).stream()
                    .filter(other -> other.name().equalsIgnoreCase(drop.name()))
                    .findFirst()
                    .orElse(null);
            if (task == null && !drop.ifExists()) {
                throw drop.position().error("There is no task named " + drop.name());
            }
            if (task != null && !isOpenTo(task, user)) {
                throw drop.position()
                        .error("Access denied: only its owner or an administrator may drop the task " + task.name());
            }
            return before.withTasks(
                    live(before).stream().filter(other -> !other.equals(task)).toList());
        });
    }

    List<Row> taskRows(String user) throws IOException {
        return live(state.definitions().read()).stream()
                .map(task -> Row.of(
                        task.name(),
                        Instant.ofEpochMilli(task.createdMillis()),
                        Objects.toString(task.schedule(), "MANUAL"),
                        task.owner().catalog(),
                        String.join(".", task.owner().namespace()),
                        isOpenTo(task, user) ? task.definition() : null,
                        task.expiry(),
                        new WarmupOptions(task.properties()).toString()))
                .toList();
    }

    List<Row> runRows(String user) throws IOException {
        return state.runs().read().tidied(clock.instant(), Set.of()).runs().stream()
                .map(run -> row(run, isOpenTo(run.task(), user)))
                .toList();
    }

    private static Row row(Run run, boolean open) {
        Task task = run.task();
        Instant start = Instant.ofEpochMilli(run.startMillis());
        boolean failed = run.state() == State.FAILED || run.state() == State.INTERRUPTED;
        return Row.of(
                run.id(),
                task.name(),
                start,
                run.state() == State.RUNNING ? null : Instant.ofEpochMilli(run.seenMillis()),
                failed ? State.FAILED.name() : run.state().name(),
                task.owner().catalog(),
                String.join(".", task.owner().namespace()),
                open ? task.definition() : null,
                start.plus(RunLog.HISTORY),
                failed ? (run.state() == State.FAILED ? 1L : 2L) : 0L,
                failed && open ? run.message() : null,
                run.progress() + "%",
                run.state() == State.SUCCESS ? run.message() : null,
                new WarmupOptions(task.properties()).toString());
    }

    private boolean isOpenTo(Task task, String user) {
        return task.owner().user().equals(user) || settings.administrators().contains(user);
    }

    private List<Task> live(Definitions definitions) {
        return definitions.tasks().stream()
                .filter(task -> task.isLive(clock.instant()))
                .toList();
    }
}
