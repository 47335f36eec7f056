package io.lakecache.testing.bench;

import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Lineitem for Trino: the Iceberg table, or one of Spark's copies as a Hive or Delta Lake table. */
record TrinoTable(BenchTable files) {
    private static final Pattern COLUMN = Pattern.compile("(l_\\w+) (\\w+)");

    /** Makes the copy unless it exists, and declares it. */
    void prepare(SqlSession trino) throws IOException {
        files.source().prepare(files.sandbox());
        if (format() == Format.ICEBERG) {
            return;
        }
        if (!files.copy().exists()) {
            try (SqlSession spark = files.sandbox().spark().stock(SparkContest.peerSettings(files.sandbox()))) {
                files.prepare(spark);
            }
        }
        files.reset();
        files.copy()
                .declare(
                        trino,
                        COLUMN.matcher(BenchTable.COLUMNS)
                                .replaceAll(column -> format() == Format.CSV
                                                || column.group(2).equals("string")
                                        ? "$1 varchar"
                                        : "$0"));
    }

    /** Every column of a CSV table is text, so the query casts each where it uses it. */
    String query(String side, String template) {
        String query = template;
        for (MatchResult column : format() == Format.CSV
                ? COLUMN.matcher(BenchTable.COLUMNS).results().toList()
                : List.<MatchResult>of()) {
            query = column.group(2).equals("string")
                    ? query
                    : query.replace(column.group(1), "CAST(%s AS %s)".formatted(column.group(1), column.group(2)));
        }
        return query.replace(
                "$table",
                format().catalog(side) + "." + files.source().schema() + "."
                        + files.copy().trinoName());
    }

    /** Appends 1% more rows and, where the format can, deletes a few from all over the table. */
    void change(SqlSession trino) {
        trino.require(query("stock", "INSERT INTO $table SELECT * FROM $table WHERE " + Lineitem.APPENDED));
        if (format() == Format.ICEBERG || format() == Format.DELTA) {
            trino.require(query("stock", "DELETE FROM $table WHERE " + Lineitem.DELETED));
        }
    }

    Format format() {
        return files.format();
    }
}
