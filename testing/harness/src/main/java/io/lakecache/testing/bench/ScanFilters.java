package io.lakecache.testing.bench;

import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sql.Dialect;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Filters on TPC-H lineitem that min/max statistics cannot prune, with constants drawn from a seed. */
final class ScanFilters {
    /** The kinds of filter. {@link #HALF} is the unselective one. */
    enum Kind {
        LIKE_PHRASE,
        LIKE_TWO_WORDS,
        REGEX,
        LAMBDA,
        OR_COLUMNS,
        THREE_EQUALITIES,
        IN_LIST,
        CASE,
        TPCH_Q6,
        CLUSTERED,
        HALF;

        static List<Kind> selective() {
            return List.copyOf(EnumSet.complementOf(EnumSet.of(HALF)));
        }

        String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    private static final List<String> ADJECTIVES =
            List.of("ironic", "final", "bold", "express", "pending", "regular", "even", "special", "unusual", "silent");
    private static final List<String> NOUNS =
            List.of("packages", "requests", "accounts", "deposits", "foxes", "ideas", "theodolites", "instructions");
    private static final List<String> ADVERBS =
            List.of("furiously", "carefully", "quickly", "slyly", "blithely", "fluffily");
    private static final List<String> SHIP_MODES = List.of("AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK");

    private final Random random;
    private final double scale;
    private final Dialect dialect;
    private final Set<String> drawn = new HashSet<>();

    ScanFilters(long seed, double scale, Dialect dialect) {
        this.random = new Random(seed);
        this.scale = scale;
        this.dialect = dialect;
    }

    /** A filter that has not been drawn before. */
    String draw(Kind kind) {
        return Stream.generate(() -> filter(kind))
                .filter(drawn::add)
                .findFirst()
                .orElseThrow();
    }

    private String filter(Kind kind) {
        return switch (kind) {
            case LIKE_PHRASE -> "l_comment LIKE '%%%s %s%%'".formatted(pick(ADJECTIVES), pick(NOUNS));
            case LIKE_TWO_WORDS -> "l_comment LIKE '%%%s%%%s%%'".formatted(pick(NOUNS), pick(ADVERBS));
            case REGEX -> "regexp_like(l_comment, '%s [a-z]+ %s')".formatted(pick(ADVERBS), pick(NOUNS));
            case LAMBDA ->
                (dialect == Dialect.TRINO
                                ? "any_match(ARRAY[l_partkey, l_suppkey], "
                                : "exists(array(l_partkey, l_suppkey), ")
                        + "k -> k % 997 = " + random.nextInt(997) + ")";
            case OR_COLUMNS -> "l_partkey = %d OR l_suppkey = %d".formatted(key(200_000), key(10_000));
            case THREE_EQUALITIES ->
                "l_quantity = %d AND l_discount = 0.0%d AND l_shipmode = '%s'"
                        .formatted(random.nextInt(1, 51), random.nextInt(10), pick(SHIP_MODES));
            case IN_LIST ->
                Stream.generate(() -> Long.toString(key(10_000)))
                        .limit(Math.max(2, (long) (10 * scale)))
                        .collect(joining(", ", "l_suppkey IN (", ")"));
            case CASE ->
                "CASE WHEN l_returnflag = 'R' THEN l_quantity WHEN l_linestatus = 'O' THEN l_quantity + 50 ELSE 0 END = "
                        + random.nextInt(1, 101);
            case TPCH_Q6 -> q6(random.nextInt(1993, 1998), random.nextInt(2, 9), random.nextInt(24, 26));
            case CLUSTERED ->
                "l_orderkey %s %d = %d"
                        .formatted(
                                dialect == Dialect.TRINO ? "/" : "div", (long) (60_000 * scale), random.nextInt(100));
            case HALF -> "(l_partkey + %d) %% 100 < 50".formatted(random.nextInt(100));
        };
    }

    private static String q6(int year, int discount, int quantity) {
        return "l_shipdate >= DATE '%d-01-01' AND l_shipdate < DATE '%d-01-01' AND l_discount BETWEEN 0.0%d AND 0.0%d AND l_quantity < %d"
                .formatted(year, year + 1, discount - 1, discount + 1, quantity);
    }

    private long key(int countAtScaleOne) {
        return 1 + random.nextLong((long) (countAtScaleOne * scale));
    }

    private String pick(List<String> words) {
        return words.get(random.nextInt(words.size()));
    }
}
