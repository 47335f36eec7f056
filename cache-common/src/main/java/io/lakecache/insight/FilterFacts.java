package io.lakecache.insight;

import com.google.common.base.Ascii;
import io.lakecache.config.Admission;
import io.lakecache.filter.Term;
import io.lakecache.key.Fingerprint;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a filter is, for the people who ask.
 *
 * @param text holds its literals, which only those who may read its columns may see
 * @param points for each column that it compares with constants, the values that it names, or 0 for a window
 * @param conditions how many columns it compares, and other conjuncts it has
 */
public record FilterFacts(
        ScannedTable table,
        String text,
        List<String> columns,
        Map<String, Integer> points,
        int conditions,
        int minRuns) {
    private static final int MAX_CHARACTERS = 1_000;

    /** {@code sortable} names the top-level columns, by their ids as the subjects of terms. */
    public static FilterFacts of(
            ScannedTable table,
            String text,
            List<String> columns,
            List<Term> terms,
            Map<Fingerprint, String> sortable,
            Admission admission) {
        Map<String, Integer> points = new HashMap<>();
        Set<Fingerprint> conditions = new HashSet<>();
        for (Term term : terms) {
            if (!(term instanceof Term.OneOf oneOf)) {
                conditions.add(term.id());
            } else if (!oneOf.isNullCheck()) {
                conditions.add(oneOf.subject());
                String column = sortable.get(oneOf.subject());
                if (column != null && !oneOf.excludesPoints()) {
                    points.merge(
                            column,
                            oneOf.isWindow() ? 0 : oneOf.values().asRanges().size(),
                            Math::max);
                }
            }
        }
        return new FilterFacts(
                table,
                Ascii.truncate(text, MAX_CHARACTERS, "..."),
                columns.stream().distinct().sorted().toList(),
                Map.copyOf(points),
                conditions.size(),
                admission.minRuns());
    }

    /** For a filter that would take long to print. */
    public static FilterFacts tooLong(ScannedTable table, List<String> columns, Admission admission) {
        List<String> names = columns.stream().distinct().sorted().toList();
        return new FilterFacts(
                table, "a long filter on " + String.join(", ", names), names, Map.of(), 1, admission.minRuns());
    }
}
