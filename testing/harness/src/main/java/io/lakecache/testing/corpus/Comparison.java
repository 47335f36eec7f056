package io.lakecache.testing.corpus;

import static java.util.Objects.requireNonNull;

import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads samples on a stock engine, and on the same with Lakecache cold and warm. */
abstract class Comparison {
    private static final Pattern ERROR_CLASS = Pattern.compile("\\[[A-Z_.0-9]+]");

    final SqlSession stock;
    final SqlSession lake;
    private int queries;

    /** A column of a sample, with its type as the engine writes it. */
    record Column(String name, String type) {}

    Comparison(SqlSession stock, SqlSession lake) {
        this.stock = stock;
        this.lake = lake;
    }

    /** Makes the sample a table in both sessions, and returns its columns: none if the engine cannot. */
    abstract List<Column> declare(Sample sample, List<String> differences) throws IOException;

    /** Queries whose answers cover every value of the rows under some filters on a column. */
    abstract List<String> queries(Column filtered, List<Column> all);

    abstract long hits();

    int queryCount() {
        return queries;
    }

    /** Returns a line for each difference. */
    List<String> compare(Sample sample) throws IOException {
        List<String> differences = new ArrayList<>();
        List<Column> columns = declare(sample, differences);
        for (Column column : columns) {
            for (String query : queries(column, columns)) {
                // What the stock engine cannot read, it refuses under every filter.
                if (compare(query, 2, differences).error() != null) {
                    return differences;
                }
            }
        }
        return differences;
    }

    Answer compare(String sql, int runs, List<String> differences) {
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

    static List<Column> columns(Answer description) {
        return description.rows().stream()
                .map(row -> new Column(requireNonNull(row.get(0)), requireNonNull(row.get(1))))
                .toList();
    }

    /** Messages also hold the numbers of tasks and queries, which differ. */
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
