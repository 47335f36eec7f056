package io.lakecache.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupRuns;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.predicate.MatchRecorder;
import io.lakecache.predicate.Matches;
import io.lakecache.rows.CachedColumn;
import io.lakecache.rows.RowCache;
import io.lakecache.rows.RowCollector;
import io.lakecache.rows.ScanColumn;
import io.lakecache.store.TieredStore;
import io.lakecache.store.Tiers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Chooses, from the predicate and row caches, the cheapest right way to read a range. */
public final class ScanCache {
    /** A warm-up reads a range again, since values are not copied while a range that starts densely is learnt. */
    public static final int WARM_UP_PASSES = 2;

    private final TieredStore<Matches> predicates;
    private final RowCache rows;
    private final WarmupRuns warmups;

    public ScanCache(TieredStore<Matches> predicates, RowCache rows, WarmupRuns warmups) {
        this.predicates = predicates;
        this.rows = rows;
        this.warmups = warmups;
    }

    /** A warm-up skips a range that has nothing to add to the caches. */
    public <S, C> RangeRead<S, C> open(
            ScanRange range, ScanFilter filter, List<ScanColumn<S, C>> columns, Counters counters) {
        RangeRead<S, C> read = choose(range, filter, columns, counters);
        if (filter.warming() == null || read instanceof Learning) {
            return read;
        }
        if (read instanceof Hit<S, C> hit) {
            if (hit.isCollecting()) {
                return hit;
            }
            hit.close();
        }
        return new RangeRead.Skip<>(read.matches());
    }

    private <S, C> RangeRead<S, C> choose(
            ScanRange range, ScanFilter filter, List<ScanColumn<S, C>> columns, Counters counters) {
        Matches matches = predicates.load(range.key(filter), range.tiers(filter), Matches::decode);
        if (matches == null) {
            counters.increment(Counter.PREDICATE_MISSES);
            Warming warming = filter.warming();
            boolean mayLearn =
                    warming == null ? filter.mayLearn() : warmups.join(warming).spendOnLearning(range.length());
            return mayLearn ? learn(range, filter, columns, counters) : new RangeRead.Stock<>(null);
        }
        if (matches.isUnselective()) {
            counters.increment(Counter.PREDICATE_UNSELECTIVE);
            return new RangeRead.Stock<>(matches);
        }
        counters.increment(Counter.PREDICATE_HITS);
        counters.add(Counter.SKIPPED_ROWS, matches.rowsEvaluated() - matches.candidateCount());
        if (matches.candidateCount() == 0) {
            counters.add(Counter.SKIPPED_BYTES, range.length());
            return new RangeRead.Skip<>(matches);
        }
        return hit(range, filter, matches, columns, counters);
    }

    /** Finds the deleted rows of a range. */
    public interface DeleteLoader {
        void forEachDeletedOffset(LongConsumer action) throws IOException;
    }

    /** The ascending offsets that some deletes remove, loaded once for all filters and queries. */
    public int[] deletedOffsets(ScanRange range, Fingerprint deletes, DeleteLoader loader) throws IOException {
        Fingerprint key = Fingerprint.of("deleted")
                .add(range.file().id())
                .add(deletes)
                .buildBeside(range.file().id());
        Tiers tiers = range.file().confidential() ? Tiers.MEMORY : Tiers.MEMORY_AND_DISK;
        Matches deleted = predicates.load(key, tiers, Matches::decode);
        if (deleted == null) {
            RoaringBitmap offsets = new RoaringBitmap();
            loader.forEachDeletedOffset(offset -> offsets.add(Math.toIntExact(offset)));
            deleted = Matches.of(offsets, 0);
            predicates.put(key, deleted, tiers, deleted::encode);
        }
        return deleted.candidates();
    }

    private <S, C> Learning<S, C> learn(
            ScanRange range, ScanFilter filter, List<ScanColumn<S, C>> columns, Counters counters) {
        List<@Nullable ScanColumn<S, C>> wanted = new ArrayList<>();
        columns.forEach(column -> wanted.add(filter.useRows() ? column : null));
        RowCollector<S, C> collector = rows.collect(wanted, range.tiers(filter));
        return new Learning<>(new MatchRecorder(filter.maxSelectivity(), range.expectedRows()), collector, matches -> {
            if (!matches.isUnselective()) {
                collector.publish(rowsId(range, matches), matches.candidateCount());
            }
            // Whether a range is unselective depends on a setting, so that verdict ends with the process.
            predicates.put(
                    range.key(filter),
                    matches,
                    matches.isUnselective() ? Tiers.MEMORY : range.tiers(filter),
                    matches::encode);
            counters.increment(matches.isUnselective() ? Counter.PREDICATE_UNSELECTIVE : Counter.PREDICATE_LEARNT);
        });
    }

    private <S, C> Hit<S, C> hit(
            ScanRange range, ScanFilter filter, Matches matches, List<ScanColumn<S, C>> columns, Counters counters) {
        Fingerprint rowsId = rowsId(range, matches);
        List<@Nullable CachedColumn<C>> cached = new ArrayList<>();
        List<@Nullable ScanColumn<S, C>> wanted = new ArrayList<>();
        int cachedCount = 0;
        for (ScanColumn<S, C> column : columns) {
            CachedColumn<C> values = filter.useRows() ? rows.load(rowsId, column, range.tiers(filter)) : null;
            wanted.add(filter.useRows() && values == null ? column : null);
            if (values == null || values.isRefused()) {
                cached.add(null);
            } else {
                cached.add(values);
                cachedCount++;
                counters.add(Counter.ROW_BYTES_SERVED, values.sizeBytes());
            }
        }
        if (cachedCount == columns.size()) {
            counters.increment(Counter.ROW_HITS);
            counters.add(Counter.SKIPPED_BYTES, range.length());
        } else if (cachedCount > 0) {
            counters.increment(Counter.ROW_PARTIAL_HITS);
        }
        counters.add(Counter.ROWS_SERVED, cachedCount > 0 ? matches.candidateCount() : 0);
        return new Hit<>(matches, rowsId, cached, rows.collect(wanted, range.tiers(filter)));
    }

    private static Fingerprint rowsId(ScanRange range, Matches matches) {
        return Fingerprint.of("rows")
                .add(range.id())
                .add(matches.candidatesId())
                .buildBeside(range.file().id());
    }
}
