package io.lakecache.warmup;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.fetch.Warming;
import io.lakecache.key.Fingerprint;
import io.lakecache.sql.WarmupOptions;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the tables of hot filters, and after a commit learns those filters on the new files, the hottest first. */
final class AdaptiveWarmup {
    private static final Logger LOG = LoggerFactory.getLogger(AdaptiveWarmup.class);
    private static final int HOT_RUNS = 3;
    private static final int MAX_FILTERS = 1_000;

    /** A little over a day, so that a morning's dashboard is still hot when the night's load commits. */
    private static final Duration MEMORY = Duration.ofHours(26);

    /** Unused time adds up to this much. */
    private static final Duration SAVINGS = Duration.ofMinutes(10);

    private final WarmupSettings settings;
    private final WarmupEngine engine;
    private final Warmer warmer;
    private final Clock clock;
    private final Cache<Key, Usage> filters = Caffeine.newBuilder()
            .maximumSize(MAX_FILTERS)
            .executor(Runnable::run)
            .build();

    // The rest belongs to the thread that ticks.
    private final Pacer polls;
    private Map<List<String>, String> versions = Map.of();
    private double creditMillis;
    private Instant credited;

    private record Key(List<String> table, Fingerprint filter) {}

    private static final class Usage {
        int runs;
        volatile Instant lastRun = Instant.MIN;
        volatile @Nullable HotFilter hot;
        volatile @Nullable String learntVersion;
    }

    AdaptiveWarmup(WarmupSettings settings, WarmupEngine engine, Warmer warmer, Clock clock) {
        this.settings = settings;
        this.engine = engine;
        this.warmer = warmer;
        this.clock = clock;
        this.polls = new Pacer(clock, settings.pollInterval());
        this.credited = clock.instant().minus(SAVINGS);
    }

    boolean isEnabled() {
        return settings.adaptiveTimeShare() > 0 && settings.adaptiveMaxBytes() > 0;
    }

    void note(List<String> table, Fingerprint filter, Supplier<HotFilter> describe) {
        Usage usage = requireNonNull(filters.get(new Key(table, filter), key -> new Usage()));
        synchronized (usage) {
            usage.lastRun = clock.instant();
            usage.runs++;
            if (usage.runs >= HOT_RUNS && usage.hot == null) {
                HotFilter hot = describe.get();
                usage.learntVersion = hot.version();
                usage.hot = hot;
            }
        }
    }

    void tick() {
        if (polls.isDue()) {
            polls.run(this::poll);
        }
        record Stale(Key key, Usage usage, int runs) {}
        List<Stale> stale = new ArrayList<>();
        filters.asMap().forEach((key, usage) -> {
            String version = versions.get(key.table());
            synchronized (usage) {
                if (usage.hot != null && version != null && !version.equals(usage.learntVersion)) {
                    stale.add(new Stale(key, usage, usage.runs));
                }
            }
        });
        stale.sort(Comparator.comparingInt(Stale::runs).reversed());
        for (Stale filter : stale) {
            if (hasCredit() && !Thread.currentThread().isInterrupted()) {
                replay(filter.key(), filter.usage());
            }
        }
    }

    private void poll() {
        filters.asMap()
                .values()
                .removeIf(usage -> usage.hot != null
                        && usage.lastRun.isBefore(clock.instant().minus(MEMORY)));
        Map<List<String>, String> current = new HashMap<>();
        filters.asMap().forEach((key, usage) -> {
            HotFilter hot = usage.hot;
            if (hot != null && !current.containsKey(key.table())) {
                attempt(
                        key,
                        () -> current.put(
                                key.table(),
                                engine.actFor(
                                        hot.owner(),
                                        session -> session.version(key.table()).orElseThrow())));
            }
        });
        versions = current;
    }

    private void replay(Key key, Usage usage) {
        HotFilter hot = requireNonNull(usage.hot);
        Instant start = clock.instant();
        Warming warming = new Warming(
                UUID.randomUUID().toString(),
                WarmupOptions.NONE.hold(start),
                1,
                Warming.Pages.IGNORE,
                settings.adaptiveMaxBytes(),
                null);
        usage.learntVersion = versions.get(key.table());
        attempt(key, () -> {
            if (warmer.allows(key.table())) {
                engine.actFor(hot.owner(), session -> {
                    hot.replay().accept(session, warming);
                    return warming;
                });
            }
        });
        creditMillis -= (double) Duration.between(start, clock.instant()).toMillis();
    }

    /** A filter that fails is forgotten until it is hot again. */
    private void attempt(Key key, Runnable step) {
        try {
            step.run();
        } catch (Exception e) {
            LOG.debug("Cannot warm a filter of {} after a commit", key.table(), e);
            filters.invalidate(key);
        }
    }

    private boolean hasCredit() {
        Instant now = clock.instant();
        double share = settings.adaptiveTimeShare();
        creditMillis = Math.min(
                share * (double) SAVINGS.toMillis(),
                creditMillis + share * (double) Duration.between(credited, now).toMillis());
        credited = now;
        return creditMillis > 0;
    }
}
