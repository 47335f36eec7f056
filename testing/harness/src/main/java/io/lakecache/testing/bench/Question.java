package io.lakecache.testing.bench;

import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sql.Dialect;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A query on one table, in parts, so that it can be asked in SQL or with DataFrames. In its filter, {@code #100} stands for a
 * number below 100, and {@code {a|b}} anywhere for {@code a} on Trino and {@code b} on Spark.
 *
 * @param order the names of the columns to sort by, descending
 * @param limit 0 for none
 */
record Question(String name, String filter, List<String> groups, List<String> values, List<String> order, int limit) {
    private static final Pattern NUMBER = Pattern.compile("#(\\d+)");
    private static final Pattern CHOICE = Pattern.compile("\\{([^|]*)\\|([^}]*)}");

    static Question of(String name, String filter, String... values) {
        return new Question(name, filter, List.of(), List.of(values), List.of(), 0);
    }

    Question by(String... keys) {
        return new Question(name, filter, List.of(keys), values, order, limit);
    }

    Question top(int count, String... columns) {
        return new Question(name, filter, groups, values, List.of(columns), count);
    }

    /** Each round has other constants. */
    Question draw(Dialect dialect, long seed, int round) {
        SplittableRandom random = new SplittableRandom(seed * 31 + name.hashCode());
        UnaryOperator<String> translate =
                text -> CHOICE.matcher(text).replaceAll(dialect == Dialect.TRINO ? "$1" : "$2");
        String drawn = NUMBER.matcher(translate.apply(filter)).replaceAll(number -> {
            int bound = Integer.parseInt(number.group(1));
            return Integer.toString((random.nextInt(bound) + round) % bound);
        });
        return new Question(
                name,
                drawn,
                groups.stream().map(translate).toList(),
                values.stream().map(translate).toList(),
                order,
                limit);
    }

    String sql(String table) {
        return Stream.concat(groups.stream(), values.stream())
                        .collect(joining(", ", "SELECT ", " FROM " + table + " WHERE " + filter))
                + clause(
                        " GROUP BY ",
                        IntStream.rangeClosed(1, groups.size())
                                .mapToObj(Integer::toString)
                                .toList())
                + clause(
                        " ORDER BY ",
                        order.stream().map(column -> column + " DESC").toList())
                + (limit == 0 ? "" : " LIMIT " + limit);
    }

    private static String clause(String keyword, List<String> items) {
        return items.isEmpty() ? "" : keyword + String.join(", ", items);
    }
}
