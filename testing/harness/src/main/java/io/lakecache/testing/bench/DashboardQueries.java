package io.lakecache.testing.bench;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The queries of a day of dashboards: a few panels are popular, their time windows move, and a fifth are asked once. */
final class DashboardQueries {
    private static final int VARIANTS = 5;
    private static final double ONE_OFF_SHARE = 0.2;
    private static final int QUERIES_PER_DAY = 10;
    private static final String REVENUE = "sum(l_extendedprice * (1 - l_discount))";

    /** Each takes a number, and has a window from {@code $from}. */
    private static final List<IntFunction<String>> SHAPES = List.of(
            n ->
                    "SELECT l_returnflag, count(*), %s FROM lineitem WHERE l_comment LIKE '%%%s%%' AND $from GROUP BY 1 ORDER BY 1"
                            .formatted(REVENUE, phrase(n)),
            n ->
                    "SELECT l_shipmode, avg(l_quantity) FROM lineitem WHERE l_suppkey %% 997 = %d AND $from GROUP BY 1 ORDER BY 1"
                            .formatted(n % 997),
            n -> "SELECT %s FROM lineitem WHERE l_quantity = %d AND l_discount = 0.0%d AND $from"
                    .formatted(REVENUE, 1 + n % 50, n / 50 % 10),
            n ->
                    "SELECT year(l_shipdate), count(*) FROM lineitem WHERE l_partkey IN (%d, %d, %d) AND $from GROUP BY 1 ORDER BY 1"
                            .formatted(n, n + 71, n + 913),
            n ->
                    "SELECT l_orderkey, l_linenumber, l_extendedprice FROM lineitem WHERE l_extendedprice * l_tax > %d AND $from ORDER BY 3 DESC, 1, 2 LIMIT 20"
                            .formatted(7000 + n % 1000),
            n ->
                    "SELECT l_linestatus, max(l_extendedprice) FROM lineitem WHERE (l_suppkey = %d OR l_partkey = %d) AND $from GROUP BY 1 ORDER BY 1"
                            .formatted(n, n),
            n ->
                    "SELECT p_container, %s FROM lineitem JOIN part ON l_partkey = p_partkey WHERE p_brand = 'Brand#%d%d' AND p_size = %d AND $from GROUP BY 1 ORDER BY 1"
                            .formatted(REVENUE, 1 + n % 5, 1 + n / 5 % 5, 1 + n / 25 % 50),
            n ->
                    "SELECT s_name, count(*) FROM lineitem JOIN supplier ON l_suppkey = s_suppkey WHERE s_nationkey = %d AND s_acctbal > %d AND $from GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10"
                            .formatted(n % 25, 9000 + n % 500),
            n ->
                    "SELECT count(*), %s FROM lineitem WHERE l_partkey IN (SELECT p_partkey FROM part WHERE p_retailprice BETWEEN %d AND %d) AND $from"
                            .formatted(REVENUE, 1000 + n % 900, 1001 + n % 900),
            n ->
                    "SELECT l_shipinstruct, count(DISTINCT l_suppkey) FROM lineitem WHERE l_receiptdate = DATE '%s' AND $from GROUP BY 1 ORDER BY 1"
                            .formatted(LocalDate.of(1996, 1, 1).plusDays(n % 900)));

    private final Random random;
    private final List<String> panels = new ArrayList<>();
    private final double[] popularity;
    private int asked;

    DashboardQueries(long seed) {
        random = new Random(seed);
        SHAPES.forEach(shape -> IntStream.range(0, VARIANTS).forEach(_ -> panels.add(shape.apply(draw()))));
        Collections.shuffle(panels, random);
        // Zipf's law, as running sums.
        popularity = IntStream.rangeClosed(1, panels.size())
                .mapToDouble(rank -> 1.0 / rank)
                .toArray();
        Arrays.parallelPrefix(popularity, Double::sum);
    }

    String next() {
        String query = random.nextDouble() < ONE_OFF_SHARE
                ? SHAPES.get(random.nextInt(SHAPES.size())).apply(draw())
                : panel();
        LocalDate from = LocalDate.of(1994, 1, 1).plusDays(asked++ / QUERIES_PER_DAY);
        return query.replace(
                "$from", "l_shipdate >= DATE '%s' AND l_shipdate < DATE '%s'".formatted(from, from.plusYears(4)));
    }

    /** A query without its window. */
    static String panelOf(String query) {
        return query.replaceAll("l_shipdate [<>=]+ DATE '[^']*'", "");
    }

    /** A query without its constants. */
    static String shapeOf(String query) {
        return panelOf(query)
                .replaceAll("'[^']*'|\\b\\d[\\d.]*", "?")
                .replaceFirst(".*?FROM lineitem ", "")
                .replaceFirst(" AND  AND.*", "");
    }

    private String panel() {
        int found = Arrays.binarySearch(popularity, random.nextDouble(popularity[popularity.length - 1]));
        return panels.get(found < 0 ? -found - 1 : found);
    }

    private int draw() {
        return 1 + random.nextInt(9_000);
    }

    private static String phrase(int number) {
        List<String> first = List.of(
                "bold", "even", "final", "ironic", "pending", "regular", "silent", "special", "express", "unusual");
        List<String> second = List.of(
                "accounts",
                "deposits",
                "foxes",
                "ideas",
                "packages",
                "requests",
                "theodolites",
                "asymptotes",
                "platelets",
                "pinto");
        return first.get(number % 10) + " " + second.get(number / 10 % 10) + " " + (char) ('a' + number / 100 % 8);
    }
}
