package io.lakecache.spark.read;

import static java.util.Objects.requireNonNull;

import io.lakecache.scan.Learning;
import io.lakecache.spark.node.Scala;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Reads a range through the stock reader. While it learns, the engine gets only the rows that the filter may keep. */
final class ScanReader implements Rows.Reader {
    private final Rows rows;
    private final @Nullable Learning<Values, VectorFormat.Chunk> learning;
    private final @Nullable RowMatcher filter;
    private final DeleteMask deletes;
    private final @Nullable ProjectingInternalRow reordered;
    private int[] positions = new int[1];

    ScanReader(
            Rows rows,
            StructType schema,
            DeleteMask deletes,
            @Nullable Learning<Values, VectorFormat.Chunk> learning,
            @Nullable RowMatcher filter) {
        this.rows = rows;
        this.learning = learning;
        this.filter = filter;
        this.deletes = deletes;
        this.reordered = rows.hasOffsets()
                ? ProjectingInternalRow.apply(
                        schema,
                        Scala.seq(IntStream.of(rows.ordinals())
                                .<Object>mapToObj(Integer::valueOf)
                                .toList()))
                : null;
    }

    @Override
    public @Nullable Object next() throws IOException {
        while (rows.advance()) {
            if (positions.length < rows.size()) {
                positions = new int[rows.size()];
            }
            int count = rows.size();
            if (learning != null && learning.isActive()) {
                count = learn(learning);
            } else if (!deletes.isEmpty()) {
                Arrays.setAll(positions, position -> position);
            }
            count = deletes.retainLive(positions, count, rows::offset);
            if (count > 0) {
                return output(count);
            }
            // The engine looks for a cancellation only between the batches that it gets.
            TaskContext.get().killTaskIfInterrupted();
        }
        if (learning != null) {
            learning.finish();
        }
        return null;
    }

    /** Leaves the batch's candidates in {@link #positions}, and returns their count. */
    private int learn(Learning<Values, VectorFormat.Chunk> target) {
        int count = rows.size();
        if (target.presumesMatches()) {
            Arrays.setAll(positions, position -> position);
        } else {
            count = requireNonNull(filter).candidates(rows, positions);
        }
        for (int i = 0; i < count; i++) {
            target.addCandidate(rows.offset(positions[i]));
        }
        for (int column = 0; count > 0 && column < rows.ordinals().length; column++) {
            target.addValues(column, rows.values(column, positions, 0), count);
        }
        target.endBatch(rows.size());
        return count;
    }

    private Object output(int count) {
        ColumnarBatch batch = rows.batch();
        if (batch == null) {
            if (reordered == null) {
                return rows.row(0);
            }
            reordered.project(rows.row(0));
            return reordered;
        }
        ColumnVector[] vectors = new ColumnVector[rows.ordinals().length];
        for (int column = 0; column < vectors.length; column++) {
            ColumnVector vector = batch.column(rows.ordinals()[column]);
            vectors[column] = count == rows.size() ? vector : new VectorView(vector, positions, count);
        }
        return new ColumnarBatch(vectors, count);
    }

    @Override
    public void close() throws IOException {
        if (learning != null) {
            learning.close();
        }
        rows.close();
    }
}
