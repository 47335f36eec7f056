package io.lakecache.spark.read;

import io.lakecache.spark.node.Rewrites;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Compiles a filter for each layout in which a scan's rows arrive. For one task. */
final class Matchers {
    private final List<Expression> conjuncts;
    private final Map<List<?>, Optional<RowMatcher>> compiled = new HashMap<>();

    /** The conjuncts are bound to the scan's output. */
    Matchers(List<Expression> conjuncts) {
        this.conjuncts = conjuncts;
    }

    /** Empty if Spark cannot compile it. */
    Optional<RowMatcher> of(Rows rows, boolean columnar) {
        int[] ordinals = rows.ordinals();
        return compiled.computeIfAbsent(List.of(columnar, Arrays.toString(ordinals)), layout -> {
            try {
                return Optional.of(RowMatcher.compile(
                        conjuncts.stream()
                                .map(conjunct -> Rewrites.replace(
                                        conjunct,
                                        node -> node instanceof BoundReference column
                                                ? new BoundReference(
                                                        ordinals[column.ordinal()],
                                                        column.dataType(),
                                                        column.nullable())
                                                : null))
                                .toList(),
                        columnar));
            } catch (Exception | StackOverflowError e) {
                return Optional.empty();
            }
        });
    }
}
