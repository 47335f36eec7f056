package io.lakecache.testing.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakecache.testing.sql.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The queries of the suites that repeat a workload, by name. TPC-H's and TPC-DS's come from Spark's test jar. */
final class Workloads {
    private static final int TPCDS_QUERIES = 99;

    private Workloads() {}

    static Map<String, String> tpch(Dialect dialect) {
        Map<String, String> queries = new LinkedHashMap<>();
        IntStream.rangeClosed(1, 22)
                .forEach(number -> queries.put(
                        "q" + number, read("tpch/q" + number, dialect).orElseThrow()));
        // It compares two floating-point sums, which differ from run to run in the last digit.
        queries.computeIfPresent(
                "q15",
                (_, query) -> query.replace(
                        "sum(l_extendedprice * (1 - l_discount))",
                        "round(sum(l_extendedprice * (1 - l_discount)), 4)"));
        return queries;
    }

    /** The first {@code count}, in the seed's order, that the engine accepts. Of a query in two parts, the first. */
    static Map<String, String> tpcds(Dialect dialect, long seed, int count, Predicate<String> accepted) {
        List<Integer> numbers =
                new ArrayList<>(IntStream.rangeClosed(1, TPCDS_QUERIES).boxed().toList());
        Collections.shuffle(numbers, new Random(seed));
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number : numbers) {
            if (queries.size() < count) {
                read("tpcds/q" + number, dialect)
                        .or(() -> read("tpcds/q" + number + "a", dialect))
                        .filter(accepted)
                        .ifPresent(query -> queries.put("q" + number, query));
            }
        }
        return queries;
    }

    /** Lineitem under filters on its dimensions alone. */
    static Map<String, String> star(long seed) {
        Random random = new Random(seed);
        String brand = "p_brand = 'Brand#%d%d'".formatted(1 + random.nextInt(5), 1 + random.nextInt(5));
        String revenue = "sum(l_extendedprice * (1 - l_discount))";
        Map<String, String> queries = new LinkedHashMap<>();
        queries.put(
                "part",
                "SELECT p_container, %s FROM lineitem JOIN part ON l_partkey = p_partkey WHERE %s AND p_size = %d GROUP BY 1 ORDER BY 1"
                        .formatted(revenue, brand, 1 + random.nextInt(50)));
        queries.put(
                "part_like",
                "SELECT year(l_shipdate), %s FROM lineitem JOIN part ON l_partkey = p_partkey WHERE p_name LIKE '%%%s%%' AND p_name LIKE '%%navy%%' GROUP BY 1 ORDER BY 1"
                        .formatted(
                                revenue,
                                List.of("olive", "peach", "khaki", "coral").get(random.nextInt(4))));
        queries.put(
                "snowflake",
                "SELECT l_shipmode, %s FROM lineitem JOIN supplier ON l_suppkey = s_suppkey JOIN nation ON s_nationkey = n_nationkey WHERE n_name = '%s' AND s_acctbal > 9000 GROUP BY 1 ORDER BY 1"
                        .formatted(
                                revenue,
                                List.of("KENYA", "JAPAN", "PERU", "FRANCE").get(random.nextInt(4))));
        queries.put(
                "two_dimensions",
                "SELECT p_size, %s FROM lineitem JOIN part ON l_partkey = p_partkey JOIN supplier ON l_suppkey = s_suppkey WHERE %s AND p_size < 10 AND s_nationkey = %d GROUP BY 1 ORDER BY 1"
                        .formatted(revenue, brand, random.nextInt(25)));
        queries.put(
                "semi_join",
                "SELECT count(*), %s FROM lineitem WHERE l_suppkey IN (SELECT s_suppkey FROM supplier WHERE s_phone LIKE '%%%d')"
                        .formatted(revenue, 100 + random.nextInt(900)));
        queries.put(
                "orders",
                "SELECT o_orderpriority, %s FROM lineitem JOIN orders ON l_orderkey = o_orderkey WHERE o_orderdate = DATE '1995-%02d-15' GROUP BY 1 ORDER BY 1"
                        .formatted(revenue, 1 + random.nextInt(12)));
        return queries;
    }

    private static Optional<String> read(String name, Dialect dialect) {
        try (InputStream file = Workloads.class.getResourceAsStream("/" + name + ".sql")) {
            if (file == null) {
                return Optional.empty();
            }
            String query = new String(file.readAllBytes(), UTF_8).strip();
            return Optional.of(
                    dialect == Dialect.SPARK
                            ? query
                            : query.replace('`', '"')
                                    .replaceAll("(?i)interval (\\d+) days", "interval '$1' day")
                                    .replaceAll("(?i)(?<!date )('\\d{4}-\\d\\d?-\\d\\d?')", "DATE $1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
