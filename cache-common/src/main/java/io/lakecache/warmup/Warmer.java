package io.lakecache.warmup;

import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.store.Hold;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.util.List;
import java.util.function.IntConsumer;

/** Starts warm-ups, if the rules allow their tables. */
record Warmer(Rules rules, Clock clock) {
    void check(WarmupSession session, CacheSelect select) {
        List<String> table = session.qualify(select.table());
        if (!allows(table)) {
            throw select.table().position().error("A cache rule denies caching " + String.join(".", table));
        }
    }

    boolean allows(List<String> table) {
        try {
            return rules.allows(table);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the cache rules: " + e.getMessage(), e);
        }
    }

    WarmupReport warm(WarmupSession session, CacheSelect select, String id, IntConsumer progress) {
        return warm(session, select, id, select.options().hold(clock.instant()), progress);
    }

    WarmupReport warm(WarmupSession session, CacheSelect select, String id, Hold hold, IntConsumer progress) {
        check(session, select);
        return session.warm(select, warming(id, hold, select.options(), Warming.Pages.FETCH), progress);
    }

    static Warming warming(String id, Hold hold, WarmupOptions options, Warming.Pages pages) {
        return new Warming(
                id, hold, options.parallelism().orElse(Warming.DEFAULT_PARALLELISM), pages, Long.MAX_VALUE, null);
    }
}
