package io.lakecache.warmup;

import io.lakecache.fetch.WarmupReport;
import io.lakecache.sql.Statement;
import io.lakecache.sql.TablePattern;
import io.lakecache.store.Hold;
import io.lakecache.warmup.PreloadStatus.State;
import io.lakecache.warmup.PreloadStatus.Table;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the tables of the preload list warm: it loads one again when it, the nodes or the cache have changed. */
final class Preloader {
    private static final Duration HOLD = Duration.ofHours(2);
    private static final Duration RENEWAL = Duration.ofMinutes(30);
    private static final Duration RETRY = Duration.ofMinutes(1);

    private final WarmupSettings settings;
    private final ClusterState state;
    private final WarmupEngine engine;
    private final Warmer warmer;
    private final Clock clock;
    private final Pacer surveys;

    /** Guards itself and the fields below, and is never held across a call of the engine. */
    private final Map<List<String>, Entry> entries = new LinkedHashMap<>();

    private Optional<PreloadList> surveyed = Optional.empty();
    private String usage = "";
    private long cacheChanges;

    /** What a load depends on. */
    private record Inputs(String version, Set<String> nodes, long cacheChanges) {}

    private static final class Entry {
        Table status;

        @Nullable
        Inputs wanted;

        @Nullable
        Inputs tried;

        Instant again = Instant.MIN;

        Entry(List<String> name) {
            status = Table.pending(name);
        }
    }

    Preloader(WarmupSettings settings, ClusterState state, WarmupEngine engine, Warmer warmer, Clock clock) {
        this.settings = settings;
        this.state = state;
        this.engine = engine;
        this.warmer = warmer;
        this.clock = clock;
        this.surveys = new Pacer(clock, settings.pollInterval());
    }

    void tick() throws IOException {
        Optional<PreloadList> list = PreloadList.current(state.current(), settings, engine);
        if (surveys.isDue() || !list.equals(surveyed())) {
            surveys.run(() -> survey(list));
        }
        // The tables of one round share a hold, so that none displaces another.
        Hold hold = new Hold(0, clock.instant().plus(HOLD).toEpochMilli());
        for (Entry entry : due()) {
            if (list.isPresent()
                    && list.equals(PreloadList.current(state.current(), settings, engine))
                    && !Thread.currentThread().isInterrupted()) {
                load(entry, list.get().owner(), hold);
            }
        }
        PreloadStatus status = snapshot();
        if (!status.equals(state.preloads().lastSeen().orElse(PreloadStatus.EMPTY))
                && list.map(PreloadList::owner).map(engine::canActFor).orElse(true)) {
            state.preloads().update(before -> status);
        }
    }

    /** Looks at every table's version first. */
    PreloadStatus status() throws IOException {
        survey(PreloadList.current(state.definitions().read(), settings, engine));
        return snapshot();
    }

    /** Something may have removed preloaded pages. */
    void cacheChanged() {
        synchronized (entries) {
            cacheChanges++;
        }
    }

    private void survey(Optional<PreloadList> list) {
        Map<List<String>, String> versions = new LinkedHashMap<>();
        Map<List<String>, String> problems = new LinkedHashMap<>();
        list.filter(wanted -> engine.canActFor(wanted.owner()))
                .ifPresent(wanted -> engine.actFor(wanted.owner(), session -> {
                    wanted.patterns().forEach(pattern -> survey(pattern, session, versions, problems));
                    return versions;
                }));
        Set<String> nodes = versions.isEmpty() ? Set.of() : engine.nodes();
        synchronized (entries) {
            surveyed = list;
            entries.keySet().removeIf(name -> !versions.containsKey(name) && !problems.containsKey(name));
            versions.forEach((name, version) -> {
                Entry entry = entries.computeIfAbsent(name, Entry::new);
                entry.wanted = new Inputs(version, nodes, cacheChanges);
                if (!entry.wanted.equals(entry.tried) && entry.status.state() != State.LOADING) {
                    entry.status = entry.status.in(State.PENDING, "");
                }
            });
            problems.forEach((name, problem) -> {
                Entry entry = entries.computeIfAbsent(name, Entry::new);
                entry.wanted = null;
                entry.tried = null;
                entry.status = Table.pending(name).in(State.FAILED, problem);
            });
        }
    }

    private void survey(
            TablePattern pattern,
            WarmupSession session,
            Map<List<String>, String> versions,
            Map<List<String>, String> problems) {
        boolean wildcard = TablePattern.hasWildcard(pattern.toString());
        List<List<String>> names = List.of();
        try {
            names = PreloadList.expand(pattern, session);
        } catch (Exception e) {
            problems.put(pattern.parts(), Figures.describe(e));
        }
        for (List<String> name : names) {
            try {
                Optional<String> version = !wildcard || warmer.allows(name) ? session.version(name) : Optional.empty();
                if (version.isPresent()) {
                    versions.put(name, version.get());
                } else if (!wildcard) {
                    problems.put(name, "There is no such table");
                }
            } catch (Exception e) {
                problems.put(name, Figures.describe(e));
            }
        }
    }

    private List<Entry> due() {
        synchronized (entries) {
            return entries.values().stream()
                    .filter(entry -> entry.wanted != null
                            && (!entry.wanted.equals(entry.tried) || !entry.again.isAfter(clock.instant())))
                    .toList();
        }
    }

    private void load(Entry entry, Owner owner, Hold hold) {
        Table before;
        Inputs inputs;
        synchronized (entries) {
            before = entry.status;
            inputs = entry.wanted;
            entry.status = before.in(State.LOADING, "");
        }
        WarmupReport report = null;
        Table after;
        try {
            Statement.CacheSelect select = Statement.CacheSelect.of(before.name(), List.of(), engine.dialect());
            report = engine.actFor(
                    owner,
                    session -> warmer.warm(session, select, UUID.randomUUID().toString(), hold, percent -> {}));
            after = before.loaded(report, clock.instant());
        } catch (Exception e) {
            // Spark throws checked exceptions that Java cannot see.
            after = before.in(State.FAILED, Figures.describe(e));
        }
        synchronized (entries) {
            entry.tried = inputs;
            entry.again = clock.instant().plus(report == null ? RETRY : RENEWAL);
            entry.status = Objects.equals(entry.wanted, inputs) ? after : after.in(State.PENDING, "");
            usage = report == null || report.sums().isEmpty() ? usage : Figures.percentUsed(report.total());
        }
    }

    private Optional<PreloadList> surveyed() {
        synchronized (entries) {
            return surveyed;
        }
    }

    private PreloadStatus snapshot() {
        synchronized (entries) {
            return new PreloadStatus(
                    surveyed.map(PreloadList::patterns).orElse(List.of()),
                    settings.preloadTables(),
                    entries.values().stream().map(entry -> entry.status).toList(),
                    entries.isEmpty() ? "" : usage);
        }
    }
}
