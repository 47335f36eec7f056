package io.lakecache.fetch;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.lakecache.block.BlockCache;
import java.time.Duration;

/** The warm-ups that a node takes part in. It is not told when one ends, and forgets those that have gone quiet. */
public final class WarmupRuns {
    private final BlockCache blocks;
    private final Cache<String, WarmupRun> runs = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(5))
            .maximumSize(100)
            .scheduler(Scheduler.systemScheduler())
            .executor(Runnable::run)
            .build();

    public WarmupRuns(BlockCache blocks) {
        this.blocks = blocks;
    }

    public WarmupRun join(Warming warming) {
        return requireNonNull(runs.get(warming.id(), id -> new WarmupRun(warming, blocks)));
    }
}
