package io.lakecache.warmup;

import io.lakecache.config.Clearing;
import io.lakecache.config.KeyIndex;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.key.Fingerprint;
import io.lakecache.sql.Position;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TableReference;
import io.lakecache.state.StateFiles;
import io.lakecache.store.Threads;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs Lakecache's statements for a coordinator or driver, and the background work that they set up. */
public final class WarmupService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WarmupService.class);
    private static final Duration TICK = Duration.ofMillis(200);

    private final WarmupSettings settings;
    private final WarmupEngine engine;
    private final ClusterState state;
    private final Rules rules;
    private final Warmer warmer;
    private final Tasks tasks;
    private final TaskScheduler scheduler;
    private final Preloader preloader;
    private final Preloads preloads;
    private final AdaptiveWarmup adaptive;
    private final IndexKeeper indexKeeper;
    private final Indexes indexes;
    private final Compactor compactor;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.daemons("lakecache-warm-up"));
    private volatile boolean stateUnreadable;

    private interface Job {
        void run() throws IOException, InterruptedException;
    }

    public WarmupService(WarmupSettings settings, WarmupEngine engine, Clock clock) {
        this.settings = settings;
        this.engine = engine;
        StateFiles files = StateFiles.at(settings.stateLocation(), engine::openRemoteState);
        this.state = ClusterState.of(files, settings.clusterName(), engine.stateName());
        this.rules = new Rules(settings, state);
        this.warmer = new Warmer(rules, clock);

        this.preloader = new Preloader(settings, state, engine, warmer, clock);
        this.preloads =
                new Preloads(settings, state, name -> ClusterState.of(files, name, engine.stateName()), preloader);
        this.indexKeeper = new IndexKeeper(settings, engine, warmer, clock);
        this.indexes = new Indexes(settings, state.indexes(), engine, indexKeeper, clock);
        this.compactor = new Compactor(settings.health(), warmer, indexes, engine.dialect());
        Jobs jobs = new Jobs(warmer, compactor);
        this.tasks = new Tasks(settings, state, engine, jobs, clock);
        this.scheduler = new TaskScheduler(state, engine, jobs, clock, threads);
        this.adaptive = new AdaptiveWarmup(settings, engine, warmer, clock);
    }

    /** Starts the background work, which waits until the engine is ready. */
    public void start() {
        repeat("read the state at " + settings.stateLocation(), settings.pollInterval(), this::refresh);
        repeat("run tasks", TICK, scheduler::tick);
        repeat("preload", TICK, whileNodesRun(preloader::tick));
        repeat("index new files", TICK, whileNodesRun(this::keepIndexes));
        if (adaptive.isEnabled()) {
            repeat("warm hot filters", TICK, whileNodesRun(adaptive::tick));
        }
    }

    /** Returns rows of the statement's shape. */
    public List<Row> execute(Statement statement, WarmupSession session) {
        try {
            if (statement instanceof Statement.CacheSelect select) {
                return cacheSelect(select, session);
            } else if (statement instanceof Statement.Compact compact) {
                return List.of(
                        compactor.compact(compact, session, percent -> {}).row());
            } else if (statement instanceof Statement.ShowHealth show) {
                return compactor.health(show.table(), session);
            } else if (statement instanceof Statement.SubmitTask submit) {
                return tasks.submit(submit, session);
            } else if (statement instanceof Statement.ShowPreload show) {
                return preloads.show(show);
            } else if (statement instanceof Statement.Show show) {
                return table(show.shape(), session.owner().user());
            } else if (statement instanceof Statement.CreateIndex create) {
                indexes.create(create, session);
                return List.of();
            } else if (statement instanceof Statement.DropIndex drop) {
                indexes.drop(drop, session);
                return List.of();
            } else if (statement instanceof Statement.DropTask drop) {
                tasks.drop(drop, session.owner().user());
                return List.of();
            }
            return administer(statement, session);
        } catch (IOException e) {
            throw stateFailure(e);
        }
    }

    /** The rows of one of {@link Shape#TABLES}. */
    public List<Row> table(Shape shape, String user) {
        return table(shape, user, null);
    }

    /** For the preload tables, {@code cluster} names another cluster than this. */
    public List<Row> table(Shape shape, String user, @Nullable String cluster) {
        try {
            return switch (shape) {
                case TASKS -> tasks.taskRows(user);
                case TASK_RUNS -> tasks.runRows(user);
                case KEY_INDEXES -> indexes.rows();
                case CACHE_RULES -> rules.rows();
                case CACHE_REFUSALS -> engine.cache().refusals().rows();
                case PRELOAD_STATUS, PRELOAD_SUMMARY ->
                    preloads.show(
                            new Statement.ShowPreload(cluster, Position.NONE, shape == Shape.PRELOAD_SUMMARY, null));
                default -> throw new IllegalArgumentException("Not a table: " + shape);
            };
        } catch (IOException e) {
            throw stateFailure(e);
        }
    }

    /** The rows of one of {@link Shape#REPORTS}. */
    public List<Row> report(Shape shape, WarmupSession session) {
        return new FilterReports(engine, session).rows(shape);
    }

    /** Whether the rules let a table be cached. Until they have been read, none is. */
    public boolean allows(List<String> table) {
        try {
            return !(stateUnreadable && state.definitions().lastSeen().isEmpty()) && rules.allows(table);
        } catch (IOException | RuntimeException e) {
            stateUnreadable = true;
            LOG.warn("No table is cached until the rules at {} can be read", settings.stateLocation(), e);
            return false;
        }
    }

    /** Empty also while the definitions cannot be read: the table is then scanned. */
    public Optional<KeyIndex> keyIndex(List<String> table) {
        try {
            return stateUnreadable && state.indexes().lastSeen().isEmpty() ? Optional.empty() : indexes.find(table);
        } catch (IOException | RuntimeException e) {
            stateUnreadable = true;
            LOG.warn("No key index is used until those at {} can be read", settings.stateLocation(), e);
            return Optional.empty();
        }
    }

    public boolean isAdaptive() {
        return adaptive.isEnabled();
    }

    /** Counts a query's run of a filter. {@code describe} is called when the filter becomes hot. */
    public void noteFilter(List<String> table, Fingerprint filter, Supplier<HotFilter> describe) {
        adaptive.note(table, filter, describe);
    }

    @Override
    public void close() {
        try {
            scheduler.stop();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot record the end of the running tasks", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            threads.shutdownNow();
        }
    }

    /** One turn of all the background work, on this thread. */
    void tick() throws IOException, InterruptedException {
        refresh();
        scheduler.tick();
        preloader.tick();
        adaptive.tick();
        keepIndexes();
    }

    private void keepIndexes() {
        state.indexes().lastSeen().ifPresent(indexKeeper::tick);
    }

    private List<Row> cacheSelect(Statement.CacheSelect select, WarmupSession session) {
        WarmupReport report = warmer.warm(session, select, UUID.randomUUID().toString(), percent -> {});
        if (select.options().hold(Instant.EPOCH).priority() > 0) {
            preloader.cacheChanged();
        }
        return Figures.rows(report, select.options().verbose());
    }

    private List<Row> administer(Statement statement, WarmupSession session) throws IOException {
        String user = session.owner().user();
        if (!(settings.administrators().isEmpty()
                ? engine.trusts(user)
                : settings.administrators().contains(user))) {
            throw new StatementException(
                    "Access denied: only Lakecache's administrators may clear caches, or change settings, preload lists and rules");
        }
        if (statement instanceof Statement.SetPreload set) {
            preloads.set(set, session);
        } else if (statement instanceof Statement.CreateRule create) {
            rules.create(create);
        } else if (statement instanceof Statement.Configure change) {
            new LiveSettings(engine).change(change, session);

        } else if (statement instanceof Statement.DropRule drop) {
            rules.drop(drop);
        } else {
            return clear((Statement.Clear) statement, session);
        }
        return List.of();
    }

    private List<Row> clear(Statement.Clear clear, WarmupSession session) {
        TableReference table = clear.table();
        if (table != null && session.version(session.qualify(table)).isEmpty()) {
            throw table.position().error("Unknown table " + table);
        }
        Map<String, Long> freed = session.clear(new Clearing(
                clear.layers(),
                table == null ? null : session.files(session.qualify(table)).folders()));
        preloader.cacheChanged();
        return new TreeMap<>(freed)
                .entrySet().stream()
                        .map(node -> Row.of(node.getKey(), node.getValue()))
                        .toList();
    }

    private void refresh() throws IOException {
        boolean named = !settings.clusterName().equals(WarmupSettings.DEFAULT.clusterName());
        // A named cluster makes itself known, so that others can set its preload list.
        Definitions definitions = named
                ? state.definitions().update(same -> same)
                : state.definitions().read();
        state.indexes().read();
        if (!definitions.tasks().isEmpty()) {
            state.runs().read();
        }
    }

    private UncheckedIOException stateFailure(IOException cause) {
        return new UncheckedIOException(
                "Cannot use Lakecache's state at %s: %s".formatted(settings.stateLocation(), cause), cause);
    }

    /** A cluster that has scaled to nothing starts nodes for a task, but not only to keep their caches warm. */
    private Job whileNodesRun(Job job) {
        return () -> {
            if (!engine.nodes().isEmpty()) {
                job.run();
            }
        };
    }

    private void repeat(String what, Duration pause, Job job) {
        threads.execute(() -> {
            boolean failing = false;
            while (!threads.isShutdown()) {
                try {
                    Thread.sleep((failing ? settings.pollInterval() : TICK).toMillis());
                    if (engine.isReady()) {
                        job.run();
                        failing = false;
                        Thread.sleep(Math.max(0, pause.minus(TICK).toMillis()));
                    }
                } catch (InterruptedException e) {
                    return;
                } catch (Exception | LinkageError e) {
                    if (!failing && !threads.isShutdown()) {
                        LOG.warn("Cannot {}; Lakecache keeps trying", what, e);
                    }
                    failing = true;
                }
            }
        });
    }
}
