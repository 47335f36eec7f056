package io.lakecache.testing.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Draws filters that repeat, overlap and move, as those of a dashboard do. */
final class Filters {
    /** Each # is a digit, and @ a bound that moves. */
    private static final List<String> SELECTIVE = List.of(
            "k = #",
            "# = k",
            "k % 40 = #",
            "k IN (#, 1#, 2#, NULL)",
            "k IN (#, 1#)",
            "k BETWEEN # AND 1#",
            "k < 1#",
            "k IS NULL",
            "k + 1 > 29#",
            "s LIKE '%#3'",
            "s = 'é#'",
            "s < 'é10#'",
            "s >= '😀9#'",
            "lower(s) IN ('é#', 'é1#')",
            "d = 0e0",
            "d < #0e0",
            "d > 290#e0",
            "d <> d",
            "d BETWEEN -0e0 AND #0e0",
            "d IS NULL",
            "m < #.5",
            "m = #.25",
            "m > 98.#",
            "r.x = #",
            "r.x < 3",
            "hour(ts) = #",
            "ts < TIMESTAMP '2024-03-09 0#:30:00'",
            "id < k",
            "k > id");

    private static final List<String> BROAD = List.of(
            "id > @",
            "id <= 3000 - @",
            "id BETWEEN @ AND 2500",
            "k <> #",
            "s IS NOT NULL",
            "NOT (d < @)",
            "id % 2 = 0");

    private final Random random;
    private final List<String> favourites;

    Filters(Random random) {
        this.random = random;
        this.favourites = Stream.generate(() -> draw(SELECTIVE)).limit(4).toList();
    }

    String next() {
        String favourite = pick(favourites);
        List<String> conjuncts = new ArrayList<>(
                switch (random.nextInt(10)) {
                    case 0, 1 -> List.of(favourite, draw(BROAD));
                    case 2 -> List.of(favourite, pick(favourites));
                    case 3 -> List.of("(" + favourite + " OR " + pick(favourites) + ")");
                    case 4 -> List.of("(" + favourite + " AND " + draw(BROAD) + " OR " + pick(favourites) + ")");
                    // The same shape with other constants, which may lie inside the favourite's.
                    case 5 ->
                        List.of(Pattern.compile("(?<=[<>] |[<>]= |AND |\\()\\d")
                                .matcher(favourite)
                                .replaceFirst(digit -> digit()));
                    default -> List.of(favourite);
                });
        Collections.shuffle(conjuncts, random);
        return String.join(" AND ", conjuncts);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String draw(List<String> templates) {
        return pick(templates).replace("#", digit()).replace("@", Integer.toString(random.nextInt(1500)));
    }

    private String digit() {
        return Integer.toString(1 + random.nextInt(9));
    }
}
