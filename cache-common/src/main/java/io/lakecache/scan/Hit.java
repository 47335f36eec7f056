package io.lakecache.scan;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.rows.CachedColumn;
import io.lakecache.rows.RowCollector;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Only the candidates can match. Serve the cached columns, read the others at the candidates' offsets, and then mask
 * the deleted rows.
 */
public final class Hit<S, C> implements RangeRead<S, C>, AutoCloseable {
    private final Finding finding;
    private final boolean mayPrune;
    private final Fingerprint rowsId;
    private final List<@Nullable CachedColumn<C>> cached;
    private final RowCollector<S, C> collector;
    private final long startNanos = System.nanoTime();

    Hit(
            Finding finding,
            boolean mayPrune,
            Fingerprint rowsId,
            List<@Nullable CachedColumn<C>> cached,
            RowCollector<S, C> collector) {
        this.finding = finding;
        this.mayPrune = mayPrune;
        this.rowsId = rowsId;
        this.cached = cached;
        this.collector = collector;
    }

    @Override
    public Finding finding() {
        return finding;
    }

    /** Whether the reader with which this scan learns gives every candidate. If not, read without pruning. */
    public boolean mayPrune() {
        return mayPrune;
    }

    @Override
    public boolean isCollecting() {
        return collector.isCollecting();
    }

    public int candidateCount() {
        return finding.matches().candidateCount();
    }

    public int[] candidates() {
        return finding.matches().candidates();
    }

    /** The columns that have to be read from the file. */
    public int[] missingColumns() {
        return IntStream.range(0, cached.size())
                .filter(column -> !isCached(column))
                .toArray();
    }

    public boolean isCached(int column) {
        return isServed(cached.get(column));
    }

    static boolean isServed(@Nullable CachedColumn<?> values) {
        return values != null && !values.isRefused();
    }

    /** The chunk that holds a cached column's value for the candidate of this rank. */
    public C chunk(int column, int rank) {
        return requireNonNull(cached.get(column)).chunks().get(rank / CachedColumn.CHUNK_ROWS);
    }

    /** Gives a missing column's values for the next candidates. */
    public void addValues(int column, S values, int count) {
        collector.append(column, values, 0, count);
    }

    /** Every candidate has been read. */
    public void finish() {
        collector.publish(rowsId, candidateCount(), System.nanoTime() - startNanos);
    }

    @Override
    public void close() {
        collector.close();
    }
}
