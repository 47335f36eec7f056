package io.lakecache.scan;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Matches;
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
    private final Matches matches;
    private final Fingerprint rowsId;
    private final List<@Nullable CachedColumn<C>> cached;
    private final RowCollector<S, C> collector;

    Hit(Matches matches, Fingerprint rowsId, List<@Nullable CachedColumn<C>> cached, RowCollector<S, C> collector) {
        this.matches = matches;
        this.rowsId = rowsId;
        this.cached = cached;
        this.collector = collector;
    }

    @Override
    public Matches matches() {
        return matches;
    }

    @Override
    public boolean isCollecting() {
        return collector.isCollecting();
    }

    public int candidateCount() {
        return matches.candidateCount();
    }

    public int[] candidates() {
        return matches.candidates();
    }

    /** The columns that have to be read from the file. */
    public int[] missingColumns() {
        return IntStream.range(0, cached.size())
                .filter(column -> !isCached(column))
                .toArray();
    }

    public boolean isCached(int column) {
        return cached.get(column) != null;
    }

    /** The chunk that holds a cached column's value for the candidate of this rank. */
    public C chunk(int column, int rank) {
        return requireNonNull(cached.get(column)).chunks().get(rank / CachedColumn.CHUNK_ROWS);
    }

    /** Gives a missing column's values for the next candidates. */
    public void addValues(int column, S values, int count) {
        collector.append(column, values, count);
    }

    /** Every candidate has been read. */
    public void finish() {
        collector.publish(rowsId, candidateCount());
    }

    @Override
    public void close() {
        collector.close();
    }
}
