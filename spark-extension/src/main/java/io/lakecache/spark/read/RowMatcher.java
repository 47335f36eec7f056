package io.lakecache.spark.read;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.function.ToIntBiFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Finds the rows that a filter does not rule out. One on which it fails stays, for the engine to raise the error or not. */
interface RowMatcher {
    /** Writes the positions of the current batch's candidates, and returns their count. */
    int candidates(Rows rows, int[] positions);

    /** The conjuncts are bound to the reader's rows. Throws if Spark cannot compile them. */
    static RowMatcher compile(List<Expression> conjuncts, boolean columnar) {
        if (columnar
                && conjuncts.stream().noneMatch(conjunct -> conjunct.exists(node -> node instanceof CodegenFallback))) {
            Optional<ToIntBiFunction<ColumnarBatch, int[]>> loop = BatchFilterGenerator.generate(conjuncts);
            if (loop.isPresent()) {
                return (rows, positions) -> loop.get().applyAsInt(requireNonNull(rows.batch()), positions);
            }
        }
        BasePredicate predicate =
                Predicate.create(conjuncts.stream().reduce(And::new).orElseThrow());
        predicate.initialize(0);
        return (rows, positions) -> {
            int count = 0;
            for (int position = 0, size = rows.size(); position < size; position++) {
                if (mayMatch(predicate, rows.row(position))) {
                    positions[count++] = position;
                }
            }
            return count;
        };
    }

    private static boolean mayMatch(BasePredicate predicate, InternalRow row) {
        try {
            return predicate.eval(row);
        } catch (Exception e) {
            return true;
        }
    }
}
