package io.lakecache.warmup;

import io.lakecache.config.KeyIndex;
import io.lakecache.fetch.Warming;
import io.lakecache.index.SharedSegments;
import io.lakecache.sql.Statement;
import io.lakecache.state.StateFiles;
import io.lakecache.store.Hold;
import io.lakecache.warmup.IndexDefinitions.Definition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds the segments that an index lacks: when it is created, after each commit or change of nodes, and now and then. */
final class IndexKeeper {
    private static final Duration RENEWAL = Duration.ofHours(1);
    private static final Duration RETRY = Duration.ofMinutes(1);

    private final WarmupEngine engine;
    private final Warmer warmer;
    private final Clock clock;
    private final Pacer surveys;
    private final Map<Definition, Build> builds = new ConcurrentHashMap<>();

    /** {@code inputs} are the table's version and the nodes. */
    private record Build(
            List<Object> inputs, Instant again, @Nullable String failure) {}

    IndexKeeper(WarmupSettings settings, WarmupEngine engine, Warmer warmer, Clock clock) {
        this.engine = engine;
        this.warmer = warmer;
        this.clock = clock;
        this.surveys = new Pacer(clock, settings.pollInterval());
    }

    void tick(IndexDefinitions definitions) {
        if (!surveys.isDue()) {
            return;
        }
        List<Definition> ours = definitions.indexes().stream()
                .filter(index -> index.engine().equals(engine.stateName()) && engine.canActFor(index.owner()))
                .toList();
        List<Definition> due = new ArrayList<>();
        surveys.run(() -> ours.forEach(index -> attempt(index, session -> {
            Build last = builds.get(index);
            if (last == null
                    || !last.again().isAfter(clock.instant())
                    || (last.failure() == null && !last.inputs().equals(inputs(index, session)))) {
                due.add(index);
            }
        })));
        for (Definition index : due) {
            attempt(index, session -> {
                build(index, session);
                collect(index, () -> session.files(index.table()).files());
            });
        }
        builds.entrySet()
                .removeIf(build -> !ours.contains(build.getKey())
                        && build.getValue().again().isBefore(clock.instant()));
    }

    void build(Definition index, WarmupSession session) {
        List<Object> inputs = inputs(index, session);
        Statement.CacheSelect select =
                Statement.CacheSelect.of(index.table(), index.index().columns(), engine.dialect());
        warmer.check(session, select);
        session.warm(
                select,
                new Warming(
                        UUID.randomUUID().toString(),
                        new Hold(0, 0),
                        1,
                        Warming.Pages.IGNORE,
                        Long.MAX_VALUE,
                        index.index()),
                percent -> {});
        builds.put(index, new Build(inputs, clock.instant().plus(RENEWAL), null));
    }

    /** Deletes from object storage the segments of all other files. A node's own copies age out. */
    void collect(Definition index, Supplier<Set<String>> liveFiles) {
        try {
            if (index.index().persistence() == KeyIndex.Persistence.CLOUD_NATIVE) {
                new SharedSegments(StateFiles.at(index.index().location(), engine::openRemoteState)).retain(liveFiles);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Optional<String> failure(Definition index) {
        return Optional.ofNullable(builds.get(index)).map(Build::failure);
    }

    private List<Object> inputs(Definition index, WarmupSession session) {
        return List.of(session.version(index.table()), engine.nodes());
    }

    private void attempt(Definition index, Consumer<WarmupSession> work) {
        try {
            engine.actFor(index.owner(), session -> {
                work.accept(session);
                return index;
            });
        } catch (Exception e) {
            // Spark throws checked exceptions that Java cannot see.
            builds.put(index, new Build(List.of(), clock.instant().plus(RETRY), Figures.describe(e)));
        }
    }
}
