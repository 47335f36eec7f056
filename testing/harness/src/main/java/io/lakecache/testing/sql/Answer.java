package io.lakecache.testing.sql;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a statement gave: rows of strings and nulls, or an error.
 *
 * @param rowsRead the rows that its scans gave the engine
 */
public record Answer(
        double millis,
        List<String> columns,
        List<List<@Nullable String>> rows,
        @Nullable String error,
        long rowsRead) {
    private static final double RELATIVE_ROUNDING = 1e-9;

    /** The first column of the first row. */
    public String value() {
        return requireNonNull(rows.getFirst().getFirst());
    }

    /** The same rows, in an order that does not depend on the engine's. */
    public Answer sorted() {
        return new Answer(
                millis,
                columns,
                rows.stream().sorted(Comparator.comparing(Object::toString)).toList(),
                error,
                rowsRead);
    }

    /** Whether both hold the same rows in the same order. Floating-point sums may differ by rounding. */
    public boolean sameRows(Answer other) {
        return rows.size() == other.rows.size()
                && IntStream.range(0, rows.size()).allMatch(row -> sameRow(rows.get(row), other.rows.get(row)));
    }

    private static boolean sameRow(List<@Nullable String> left, List<@Nullable String> right) {
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(i -> sameValue(left.get(i), right.get(i)));
    }

    private static boolean sameValue(@Nullable String left, @Nullable String right) {
        if (Objects.equals(left, right)) {
            return true;
        }
        if (left == null || right == null || !left.contains(".") || !right.contains(".")) {
            return false;
        }
        try {
            double value = Double.parseDouble(left);
            return Math.abs(value - Double.parseDouble(right)) <= Math.abs(value) * RELATIVE_ROUNDING;
        } catch (NumberFormatException _) {
            return false;
        }
    }
}
