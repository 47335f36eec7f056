package io.lakecache.testing.sql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Rows of text in aligned columns. */
public final class TextTable {
    private static final int MAX_PADDED_WIDTH = 60;

    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(List<String> header) {
        rows.add(header);
    }

    public static String bytes(long count) {
        if (count < 1_000) {
            return count + " B";
        }
        return count < 1_000_000 ? "%.1f KB".formatted(count / 1e3) : "%.1f MB".formatted(count / 1e6);
    }

    public void add(List<String> row) {
        rows.add(row);
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            Arrays.setAll(
                    widths,
                    column -> Math.clamp(row.get(column).length(), Math.max(1, widths[column]), MAX_PADDED_WIDTH));
        }
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " "
                                        .repeat(Math.max(
                                                0,
                                                widths[column] - row.get(column).length())))
                        .collect(joining("  "))
                        .stripTrailing())
                .collect(joining("\n", "", "\n"));
    }
}
