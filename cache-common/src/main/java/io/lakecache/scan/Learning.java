package io.lakecache.scan;

import io.lakecache.predicate.MatchRecorder;
import io.lakecache.predicate.Matches;
import io.lakecache.rows.RowCollector;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Read the whole range, deleted rows included, and report what the filter says of each row. The reader may prune by
 * this filter alone. Nothing is kept unless {@link #finish} is reached.
 */
public final class Learning<S, C> implements RangeRead<S, C>, AutoCloseable {
    private final MatchRecorder recorder;
    private final RowCollector<S, C> rows;
    private final @Nullable Hit<S, C> base;
    private final Consumer<Matches> publisher;
    private boolean active = true;
    private @Nullable Matches learnt;

    Learning(MatchRecorder recorder, RowCollector<S, C> rows, @Nullable Hit<S, C> base, Consumer<Matches> publisher) {
        this.base = base;
        this.recorder = recorder;
        this.rows = rows;
        this.publisher = publisher;
    }

    @Override
    public @Nullable Finding finding() {
        return learnt == null ? null : new Finding(learnt, Basis.TARGET);
    }

    /** If there is one, read its rows, deleted ones included, in place of the whole range, and close it. */
    public @Nullable Hit<S, C> base() {
        return base;
    }

    /** False once the filter has turned out to be unselective: pass the remaining rows on unevaluated. */
    public boolean isActive() {
        return active;
    }

    @Override
    public boolean isCollecting() {
        return active;
    }

    /** If so, report each row of the next batch as a candidate, without evaluating the filter. */
    public boolean presumesMatches() {
        return recorder.presumesMatches();
    }

    /** False once the candidates' values are no longer copied. */
    public boolean wantsValues() {
        return rows.isCollecting();
    }

    /** Reports a row that matched, or on which the filter failed. */
    public void addCandidate(long offset) {
        recorder.addCandidate(offset);
    }

    /** Gives a column's values for the candidates of the current batch. */
    public void addValues(int column, S values, int count) {
        rows.append(column, values, 0, count);
    }

    public void endBatch(int rowsEvaluated) {
        if (!recorder.endBatch(rowsEvaluated)) {
            giveUp();
        } else if (recorder.isDense()) {
            rows.close();
        }
    }

    /** Remembers that this range is not worth learning under this filter. */
    public void giveUp() {
        end(() -> Matches.UNSELECTIVE);
    }

    /** The reader has reached the end of the range without an error. */
    public void finish() {
        end(recorder::finish);
    }

    @Override
    public void close() {
        active = false;
        rows.close();
    }

    private void end(Supplier<Matches> outcome) {
        if (active) {
            learnt = outcome.get();
            publisher.accept(learnt);
            close();
        }
    }
}
