package io.lakecache.predicate;

import io.lakecache.config.Layer;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import io.lakecache.store.DiskStore;
import io.lakecache.store.MemoryStore;
import io.lakecache.store.SharedTier;
import io.lakecache.store.TieredStore;
import io.lakecache.store.Tiers;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Candidates by range and filter. An entry that has to leave the memory stays there in a coarse form, if that is of use. */
public final class PredicateCache {
    private final TieredStore<Matches> exact;
    private final MemoryStore<CoarseMatches> coarse;

    public PredicateCache(Limit memory, DiskStore disk, SharedTier shared) {
        MemoryStore<CoarseMatches> blocks = new MemoryStore<>(memory.share(1 / 8.0), CoarseMatches::sizeBytes);
        this.coarse = blocks;
        this.exact = new TieredStore<>(
                memory.share(7 / 8.0),
                Matches::sizeBytes,
                disk,
                shared,
                Layer.PREDICATE,
                (key, evicted) -> CoarseMatches.of(evicted).ifPresent(value -> blocks.put(key, value)));
    }

    public @Nullable Matches load(Fingerprint key, Tiers tiers) {
        Matches matches = exact.find(key, tiers, Matches::decode);
        if (matches != null) {
            exact.use(key, matches, tiers, nanosPerByte(matches));
        }
        return matches;
    }

    /** More candidates than the filter has, for an entry that {@link #load} no longer finds. */
    public @Nullable Matches loadCoarse(Fingerprint key) {
        CoarseMatches blocks = coarse.find(key);
        return blocks == null ? null : blocks.expand();
    }

    /** Whether a range is unselective depends on a setting, so that verdict ends with the process. */
    public void put(Fingerprint key, Matches matches, Tiers tiers) {
        exact.put(key, matches, matches.isUnselective() ? Tiers.MEMORY : tiers, nanosPerByte(matches), matches::encode);
    }

    public void clear(IntPredicate folders) {
        exact.clear(folders);
        coarse.clear(folders);
    }

    public long memoryBytes() {
        return exact.memoryBytes() + coarse.usedBytes();
    }

    public void reportMemory(Usage.Entries usage) {
        exact.reportMemory(usage);
        coarse.report(usage);
    }

    private static double nanosPerByte(Matches matches) {
        return (double) matches.origin().nanos() / matches.sizeBytes();
    }
}
