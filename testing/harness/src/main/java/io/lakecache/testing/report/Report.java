package io.lakecache.testing.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.testing.sql.TextTable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;

/** A suite's outcome: a table of details, and the figures that have targets. */
public record Report(String title, List<Map<String, Object>> details, List<Figure> figures, List<String> notes) {
    /** {@code atLeast} tells which side of the target is good. */
    public record Figure(String name, double value, boolean atLeast, double target) {
        public static Figure atLeast(String name, double value, double target) {
            return new Figure(name, value, true, target);
        }

        public static Figure atMost(String name, double value, double target) {
            return new Figure(name, value, false, target);
        }

        @JsonProperty
        public boolean met() {
            return atLeast ? value >= target : value <= target;
        }
    }

    public String text() {
        TextTable table = new TextTable(List.copyOf(details.getFirst().keySet()));
        details.forEach(row -> table.add(row.values().stream().map(Report::cell).toList()));
        TextTable summary = new TextTable(List.of("figure", "measured", "target", ""));
        figures.forEach(figure -> summary.add(List.of(
                figure.name(),
                cell(figure.value()),
                (figure.atLeast() ? ">= " : "<= ") + cell(figure.target()),
                figure.met() ? "met" : "MISSED")));
        return title + "\n\n" + table + "\n" + summary
                + notes.stream().map(note -> "\n" + note).collect(joining());
    }

    private static String cell(Object value) {
        return value instanceof Double number
                ? new BigDecimal(number)
                        .round(new MathContext(3))
                        .stripTrailingZeros()
                        .toPlainString()
                : value.toString();
    }
}
