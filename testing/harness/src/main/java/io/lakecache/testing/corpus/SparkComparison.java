package io.lakecache.testing.corpus;

import static java.util.Objects.requireNonNull;

import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads samples on stock Spark, and on Spark with Lakecache cold and warm. */
final class SparkComparison {
    /** Every value of every row, in any order. */
    private static final String DIGEST =
            "SELECT count(*), sum(CAST(xxhash64(CAST(struct(*) AS STRING)) AS DECIMAL(38))) FROM sample WHERE ";

    private static final Pattern ERROR_CLASS = Pattern.compile("\\[[A-Z_.0-9]+]");

    private final SqlSession stock;
    private final SqlSession lake;
    private int queries;

    SparkComparison(SqlSession stock, SqlSession lake) {
        this.stock = stock;
        this.lake = lake;
    }

    int queries() {
        return queries;
    }

    /** Returns a line for each difference. */
    List<String> compare(Sample sample) {
        List<String> differences = new ArrayList<>();
        if (compare(sample.createView(), 1, differences).error() == null) {
            boolean readable = true;
            for (List<@Nullable String> column :
                    stock.require("DESCRIBE QUERY SELECT * FROM sample").rows()) {
                for (String filter : readable
                        ? filters(requireNonNull(column.get(0)), requireNonNull(column.get(1)))
                        : List.<String>of()) {
                    // What stock Spark cannot read, it refuses under every filter.
                    readable = compare(DIGEST + filter, 2, differences).error() == null;
                }
            }
        }
        return differences;
    }

    /** One filter that any type allows, and for a plain type one that the reader can prune by. */
    private List<String> filters(String name, String type) {
        String column = "`" + name.replace("`", "``") + "`";
        List<String> filters =
                new ArrayList<>(List.of("%1$s IS NULL OR pmod(hash(CAST(%1$s AS STRING)), 16) = 1".formatted(column)));
        if (!type.contains("<")) {
            Answer first = stock.execute(
                    "SELECT CAST(%1$s AS STRING) FROM sample WHERE %1$s IS NOT NULL LIMIT 1".formatted(column));
            if (!first.rows().isEmpty()) {
                filters.add("%s = try_cast(%s AS %s)".formatted(column, Dialect.SPARK.literal(first.value()), type));
            }
        }
        return filters;
    }

    private Answer compare(String sql, int runs, List<String> differences) {
        queries++;
        Answer expected = stock.execute(sql);
        for (int run = 1; run <= runs; run++) {
            Answer actual = lake.execute(sql);
            if (!actual.rows().equals(expected.rows()) || !errorClass(actual).equals(errorClass(expected))) {
                differences.add("run %s of %s%n    stock: %s%n    Lakecache: %s"
                        .formatted(run, sql, describe(expected), describe(actual)));
            }
        }
        return expected;
    }

    /** Messages also hold task and stage numbers, which differ. */
    private static String errorClass(Answer answer) {
        return answer.error() == null
                ? ""
                : ERROR_CLASS
                        .matcher(answer.error())
                        .results()
                        .map(MatchResult::group)
                        .findFirst()
                        .orElse("error");
    }

    private static String describe(Answer answer) {
        return answer.error() == null
                ? answer.rows().toString()
                : answer.error().lines().findFirst().orElse("");
    }
}
