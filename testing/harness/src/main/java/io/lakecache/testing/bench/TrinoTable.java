package io.lakecache.testing.bench;

import io.lakecache.testing.bench.BenchTable.Format;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Lineitem for Trino: the Iceberg table, or one of Spark's copies as a Hive or Delta Lake table. */
record TrinoTable(BenchTable files) {
    private static final Pattern COLUMN = Pattern.compile("(l_\\w+) (\\w+)");

    /** Makes the copy unless it exists, and declares it anew. */
    void prepare(SqlSession trino) throws IOException {
        files.source().prepare(files.sandbox());
        if (format() == Format.ICEBERG) {
            return;
        }
        if (!files.exists()) {
            try (SqlSession spark = files.sandbox()
                    .spark()
                    .stock(Map.of(
                            "spark.sql.catalogImplementation",
                            "in-memory",
                            "spark.hadoop.fs.file.impl",
                            "org.apache.hadoop.fs.RawLocalFileSystem"))) {
                files.prepare(spark);
            }
        }
        files.reset();
        String catalog = "stock" + suffix();
        String location = "s3://" + files.key();
        trino.require(
                "CREATE SCHEMA IF NOT EXISTS " + catalog + "." + files.source().schema());
        if (trino.execute("DESCRIBE " + name("stock")).error() == null) {
            return;
        }
        trino.require(
                format() == Format.DELTA
                        ? "CALL %s.system.register_table('%s', '%s', '%s')"
                                .formatted(catalog, files.source().schema(), table(), location)
                        : "CREATE TABLE %s %s WITH (format = '%s', external_location = '%s')"
                                .formatted(
                                        name("stock"),
                                        COLUMN.matcher(BenchTable.COLUMNS)
                                                .replaceAll(column -> column.group(1) + " "
                                                        + (format() == Format.CSV
                                                                        || column.group(2)
                                                                                .equals("string")
                                                                ? "varchar"
                                                                : column.group(2))),
                                        format(),
                                        location));
    }

    /** The catalog of {@code side}, which is {@code lake} or {@code stock}. */
    String catalog(String side) {
        return side + suffix();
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
        return query.replace("$table", name(side));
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

    private String name(String side) {
        return catalog(side) + "." + files.source().schema() + "." + table();
    }

    private String table() {
        return files.source().name().replaceFirst(".*\\.", "")
                + (format() == Format.ICEBERG ? "" : "_" + format().label());
    }

    private String suffix() {
        return format() == Format.ICEBERG ? "" : format() == Format.DELTA ? "_delta" : "_hive";
    }
}
