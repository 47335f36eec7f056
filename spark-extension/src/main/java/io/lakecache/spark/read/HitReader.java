package io.lakecache.spark.read;

import io.lakecache.rows.CachedColumn;
import io.lakecache.rows.ColumnFormat;
import io.lakecache.rows.ScanColumn;
import io.lakecache.scan.CandidateCursor;
import io.lakecache.scan.Hit;
import io.lakecache.spark.read.VectorFormat.Chunk;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Serves a range's candidates a chunk at a time: cached columns from memory, and the others from the file. */
final class HitReader implements Rows.Reader {
    private final Hit<Values, Chunk> hit;
    private final List<ScanColumn<Values, Chunk>> columns;
    private final DeleteMask deletes;
    private final boolean withOffsets;
    private final int[] missing;
    private final int[] candidates;
    private final @Nullable Rows rows;
    private final CandidateCursor cursor;

    /** The candidates in the reader's current batch, of which {@link #taken} have been copied. */
    private int[] positions = {};

    private int taken;
    private int rank;

    static Rows.Reader forEngine(Hit<Values, Chunk> hit, List<ScanColumn<Values, Chunk>> columns, RangeInput input) {
        return new HitReader(hit, columns, input, new DeleteMask(input), false);
    }

    /** Gives rows as the range's reader would: with the deleted ones, and with offsets. */
    static Rows forLearning(Hit<Values, Chunk> hit, List<ScanColumn<Values, Chunk>> columns, RangeInput input) {
        return new Rows(
                new HitReader(hit, columns, input, DeleteMask.none(input), true),
                IntStream.range(0, columns.size()).toArray(),
                columns.size());
    }

    private HitReader(
            Hit<Values, Chunk> hit,
            List<ScanColumn<Values, Chunk>> columns,
            RangeInput input,
            DeleteMask deletes,
            boolean withOffsets) {
        this.withOffsets = withOffsets;
        this.hit = hit;
        this.columns = columns;
        this.deletes = deletes;
        this.missing = hit.missingColumns();
        this.candidates = missing.length > 0 || withOffsets || !deletes.isEmpty() ? hit.candidates() : new int[0];
        this.cursor = new CandidateCursor(candidates);
        this.rows = missing.length > 0 ? input.read(missing, candidates, hit.mayPrune()) : null;
    }

    @Override
    public @Nullable Object next() throws IOException {
        while (rank < hit.candidateCount()) {
            int first = rank;
            int count = Math.min(CachedColumn.CHUNK_ROWS, hit.candidateCount() - first);
            Iterator<Chunk> read = rows == null
                    ? Collections.emptyIterator()
                    : readMissing(rows, count).iterator();
            rank += count;
            if (rank == hit.candidateCount()) {
                hit.finish();
            }
            int[] live = deletes.isEmpty() ? null : IntStream.range(0, count).toArray();
            int liveCount =
                    live == null ? count : deletes.retainLive(live, count, position -> candidates[first + position]);
            if (liveCount > 0) {
                ColumnVector[] vectors = new ColumnVector[columns.size() + (withOffsets ? 1 : 0)];
                Arrays.setAll(
                        vectors,
                        column -> column == columns.size()
                                ? offsets(first, count)
                                : new VectorView(
                                        (hit.isCached(column) ? hit.chunk(column, first) : read.next()).vector(),
                                        live,
                                        liveCount));
                return new ColumnarBatch(vectors, liveCount);
            }
        }
        return null;
    }

    private ColumnVector offsets(int first, int count) {
        OnHeapColumnVector vector = new OnHeapColumnVector(count, DataTypes.LongType);
        Arrays.stream(candidates, first, first + count).forEach(vector::appendLong);
        return vector;
    }

    private List<Chunk> readMissing(Rows source, int count) throws IOException {
        List<ColumnFormat.Builder<Values, Chunk>> builders = IntStream.of(missing)
                .mapToObj(column -> columns.get(column).format().newBuilder(count))
                .toList();
        for (int copied = 0; copied < count; ) {
            while (taken == positions.length) {
                TaskContext.get().killTaskIfInterrupted();
                if (!source.advance()) {
                    cursor.checkDone();
                }
                positions = cursor.select(source.size(), source::offset);
                taken = 0;
            }
            int step = Math.min(count - copied, positions.length - taken);
            for (int i = 0; i < missing.length; i++) {
                Values values = source.values(missing[i], positions, taken);
                builders.get(i).append(values, 0, step);
                hit.addValues(missing[i], values, step);
            }
            taken += step;
            copied += step;
        }
        return builders.stream().map(ColumnFormat.Builder::build).toList();
    }

    @Override
    public void close() throws IOException {
        hit.close();
        if (rows != null) {
            rows.close();
        }
    }
}
