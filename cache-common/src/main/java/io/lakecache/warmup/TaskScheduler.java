package io.lakecache.warmup;

import static java.util.Objects.requireNonNull;

import io.lakecache.sql.StatementParser;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.warmup.Definitions.Task;
import io.lakecache.warmup.RunLog.Run;
import io.lakecache.warmup.RunLog.State;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;

/** Runs the tasks that are due, each in one process at a time. */
final class TaskScheduler {
    private static final int MAX_CONCURRENT_RUNS = 4;

    /** The process that ran a task last has its data, and gets this long to run it again. */
    private static final Duration HEAD_START = Duration.ofSeconds(3);

    private static final Duration RENEWAL = Duration.ofSeconds(5);

    private final ClusterState state;
    private final WarmupEngine engine;
    private final Jobs jobs;
    private final Clock clock;
    private final ExecutorService threads;
    private final String runner = UUID.randomUUID().toString();
    private final Map<String, Active> active = new HashMap<>();
    private boolean stopped;

    /** A run of this process, until its end is in the log. */
    private static final class Active {
        final AtomicInteger progress = new AtomicInteger();
        final FutureTask<String> work;
        Run run;

        Active(Run run, Function<IntConsumer, String> job) {
            this.run = run;
            this.work = new FutureTask<>(() -> job.apply(progress::set));
        }
    }

    TaskScheduler(ClusterState state, WarmupEngine engine, Jobs jobs, Clock clock, ExecutorService threads) {
        this.state = state;
        this.engine = engine;
        this.jobs = jobs;
        this.clock = clock;
        this.threads = threads;
    }

    synchronized void tick() throws IOException, InterruptedException {
        Instant now = clock.instant();
        List<Task> tasks = state.current().tasks().stream()
                .filter(task -> task.isLive(now))
                .toList();
        for (Active run : List.copyOf(active.values())) {
            if (tasks.stream().noneMatch(task -> task.id().equals(run.run.task().id()))) {
                run.work.cancel(true);
            }
            record(run, now);
        }
        for (Task task : tasks) {
            if (!stopped
                    && active.size() < MAX_CONCURRENT_RUNS
                    && !active.containsKey(task.id())
                    && mayStart(task, state.runs().lastSeen().orElse(RunLog.EMPTY), now)
                    && engine.canActFor(task.owner())) {
                start(task, now);
            }
        }
    }

    /** Gives up the leases, so that another process can take over at once. */
    synchronized void stop() throws IOException, InterruptedException {
        stopped = true;
        for (Active run : List.copyOf(active.values())) {
            run.work.cancel(true);
            // A failure at this point is most likely the engine's own shutdown.
            Run ended = outcome(run, clock.instant());
            save(ended.state() == State.SUCCESS ? ended : run.run.interrupted(clock.instant()));
        }
        active.clear();
    }

    private boolean mayStart(Task task, RunLog log, Instant now) {
        Optional<Run> latest = log.latest(task);
        if (latest.filter(run -> run.state() == State.RUNNING && !run.isLapsed(now))
                .isPresent()) {
            return false;
        }
        boolean ranElsewhere =
                latest.filter(run -> !run.runner().equals(runner)).isPresent();
        return task.isDue(log.lastStarts().get(task.id()), ranElsewhere ? now.minus(HEAD_START) : now);
    }

    private void start(Task task, Instant now) throws IOException {
        Run run = Run.start(task, runner, now);
        Set<String> ids = taskIds(state.definitions().read());
        RunLog log = state.runs()
                .update(before -> ids.contains(task.id()) && mayStart(task, before, now)
                        ? before.tidied(now, ids).with(run)
                        : before);
        if (log.runs().contains(run)) {
            Active started = new Active(
                    run,
                    progress -> engine.actFor(
                            task.owner(),
                            session -> jobs.run(
                                    StatementParser.parseJob(task.definition(), engine.dialect())
                                            .with(new WarmupOptions(task.properties())),
                                    session,
                                    run.id(),
                                    progress)));
            active.put(task.id(), started);
            threads.execute(started.work);
        }
    }

    private void record(Active run, Instant now) throws IOException, InterruptedException {
        if (run.work.isDone()) {
            save(outcome(run, now));
            active.remove(run.run.task().id());
        } else if (run.run.isLapsed(now)) {
            // The lease could not be renewed, so another process may have started the task.
            run.work.cancel(true);
            active.remove(run.run.task().id());
        } else if (!Instant.ofEpochMilli(run.run.seenMillis()).plus(RENEWAL).isAfter(now)) {
            Run renewed = run.run.at(now, State.RUNNING, run.progress.get(), "");
            save(renewed);
            run.run = renewed;
        }
    }

    private static Run outcome(Active run, Instant now) throws InterruptedException {
        try {
            return run.run.at(now, State.SUCCESS, 100, run.work.get());
        } catch (ExecutionException e) {
            return run.run.at(now, State.FAILED, run.progress.get(), Figures.describe(requireNonNull(e.getCause())));
        } catch (CancellationException e) {
            return run.run.at(now, State.FAILED, run.progress.get(), "The task was dropped");
        }
    }

    private void save(Run run) throws IOException {
        Set<String> ids = taskIds(state.definitions().read());
        state.runs().update(log -> log.with(run).tidied(clock.instant(), ids));
    }

    private static Set<String> taskIds(Definitions definitions) {
        return definitions.tasks().stream().map(Task::id).collect(Collectors.toSet());
    }
}
