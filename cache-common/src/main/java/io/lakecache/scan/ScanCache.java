package io.lakecache.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupRuns;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.predicate.Matches;
import io.lakecache.predicate.PredicateCache;
import io.lakecache.predicate.Pruning;
import io.lakecache.rows.RowCache;
import io.lakecache.rows.ScanColumn;
import io.lakecache.store.Tiers;
import io.lakecache.store.WriteAllowance;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.roaringbitmap.RoaringBitmap;

/** Chooses, from the predicate and row caches, the cheapest right way to read a range. */
public final class ScanCache {
    /** A warm-up reads a range again, since values are not copied while a range that starts densely is learnt. */
    public static final int WARM_UP_PASSES = 2;

    private final PredicateCache predicates;
    private final RowCache rows;
    private final WarmupRuns warmups;

    public ScanCache(PredicateCache predicates, RowCache rows, WarmupRuns warmups) {
        this.predicates = predicates;
        this.rows = rows;
        this.warmups = warmups;
    }

    /**
     * A warm-up skips a range that has nothing to add to the caches.
     *
     * @param index gives the rows that may hold the keys that the filter names, if the table has a key index
     */
    public <S, C> RangeRead<S, C> open(
            ScanRange range,
            ScanFilter filter,
            List<ScanColumn<S, C>> columns,
            Supplier<Optional<Matches>> index,
            Counters counters,
            WriteAllowance allowance) {
        RangeRead<S, C> read = new RangeChoice<>(
                        predicates,
                        new CandidateRows<>(rows, range, filter, columns, allowance),
                        counters.ofTable(range.file().id().folder()))
                .choose(index, () -> {
                    Warming warming = filter.warming();
                    return warming == null || warmups.join(warming).spendOnLearning(range.length());
                });
        if (filter.warming() == null || read.isCollecting()) {
            return read;
        }
        if (read instanceof Hit<S, C> hit) {
            hit.close();
        }
        return new RangeRead.Skip<>(read.finding());
    }

    /** Finds the deleted rows of a range. */
    public interface DeleteLoader {
        void forEachDeletedOffset(LongConsumer action) throws IOException;
    }

    /** The rows that some deletes remove, loaded once for all filters and queries. */
    public DeletedRows deletedRows(ScanRange range, Fingerprint deletes, DeleteLoader loader) throws IOException {
        Fingerprint key = Fingerprint.of("deleted offsets")
                .add(range.file().id())
                .add(deletes)
                .buildBeside(range.file().id());
        Tiers tiers = range.file().confidential() ? Tiers.MEMORY : Tiers.MEMORY_AND_DISK;
        Matches deleted = predicates.load(key, tiers);
        if (deleted == null) {
            long start = System.nanoTime();
            RoaringBitmap offsets = new RoaringBitmap();
            loader.forEachDeletedOffset(offset -> {
                // A delete may name a row that the file does not have.
                if (offset >= 0 && offset <= Integer.MAX_VALUE) {
                    offsets.add((int) offset);
                }
            });
            deleted = Matches.of(offsets, new Matches.Origin(0, System.nanoTime() - start, Pruning.NONE));
            predicates.put(key, deleted, tiers);
        }
        return new DeletedRows(deleted);
    }
}
