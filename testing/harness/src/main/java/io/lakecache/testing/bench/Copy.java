package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An Iceberg table in another format, which Spark writes into the S3 server's directory. */
record Copy(Sandbox sandbox, String schema, String table, Format format) {
    /** Names the files that the copy was made with. */
    private static final String MANIFEST = "_original_files";

    boolean exists() {
        return Files.exists(directory().resolve(MANIFEST));
    }

    /** {@code changes} follow the writing, with {@code $table} for the copy. */
    void write(SqlSession spark, List<String> changes) throws IOException {
        System.err.printf("Writing %s.%s as %s ...%n", schema, table, format.label());
        Directories.delete(directory());
        String name = "copy_" + schema + "_" + table;
        spark.require("CREATE TABLE %s USING %s %s LOCATION '%s' AS SELECT * FROM lake.%s.%s"
                .formatted(
                        name,
                        format.label(),
                        format == Format.DELTA
                                ? "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
                                : "OPTIONS (ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false)",
                        directory().toUri(),
                        schema,
                        table));
        changes.forEach(change -> spark.require(change.replace("$table", name)));
        Files.write(directory().resolve(MANIFEST), files());
    }

    /** Deletes the files that were added since it was written. */
    void reset() throws IOException {
        List<String> original = Files.readAllLines(directory().resolve(MANIFEST));
        for (String file : files()) {
            if (!original.contains(file) && !file.equals(MANIFEST)) {
                Files.delete(directory().resolve(file));
            }
        }
    }

    /** Has a session of Spark see the copy as it is now, in a view of the table's name. */
    void open(SqlSession spark, String columns, boolean local) {
        spark.require("CREATE OR REPLACE TEMPORARY VIEW %s %s USING %s OPTIONS (path '%s')"
                .formatted(table, columns, format.label(), local ? directory().toUri() : "s3a://" + key()));
    }

    /** Makes it a Hive or Delta Lake table in Trino, unless it is one. */
    void declare(SqlSession trino, String columns) {
        String catalog = format.catalog("stock");
        String name = catalog + "." + schema + "." + trinoName();
        trino.require("CREATE SCHEMA IF NOT EXISTS " + catalog + "." + schema);
        if (trino.execute("DESCRIBE " + name).error() != null) {
            trino.require(
                    format == Format.DELTA
                            ? "CALL %s.system.register_table('%s', '%s', 's3://%s')"
                                    .formatted(catalog, schema, trinoName(), key())
                            : "CREATE TABLE %s %s WITH (format = '%s', external_location = 's3://%s')"
                                    .formatted(name, columns, format, key()));
        }
    }

    String trinoName() {
        return format == Format.ICEBERG ? table : table + "_" + format.label();
    }

    Path directory() {
        return sandbox.layout().objects().resolve(key());
    }

    private String key() {
        return "lake/copies/" + schema + "." + table + "_" + format.label();
    }

    private List<String> files() throws IOException {
        try (Stream<Path> paths = Files.walk(directory())) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> directory().relativize(path).toString())
                    .toList();
        }
    }
}
