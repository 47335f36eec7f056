package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Lineitem as the Iceberg table itself, or as a copy in another format that Spark writes to the S3 server. */
record BenchTable(Sandbox sandbox, Lineitem source, Format format) {
    /** Names the files that the copy was made with. */
    private static final String MANIFEST = "_original_files";

    static final String COLUMNS = """
            (l_orderkey bigint, l_partkey bigint, l_suppkey bigint, l_linenumber int, l_quantity double, l_extendedprice double, l_discount double, l_tax double,
            l_returnflag string, l_linestatus string, l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct string, l_shipmode string, l_comment string)""";

    /** The formats that are measured. */
    enum Format {
        ICEBERG,
        DELTA,
        PARQUET,
        ORC,
        CSV;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    String name() {
        return format == Format.ICEBERG ? "lake." + source.name() : "lineitem";
    }

    boolean exists() {
        return Files.exists(directory().resolve(MANIFEST));
    }

    /** Makes the copy unless it exists. The writer works on the S3 server's directory. */
    void prepare(SqlSession writer) throws IOException {
        if (format != Format.ICEBERG && !exists()) {
            System.err.printf("Writing %s as %s ...%n", source.name(), format.label());
            Directories.delete(directory());
            String properties = format == Format.DELTA
                    ? "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')"
                    : "OPTIONS (ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false)";
            writer.require("CREATE TABLE copy USING %s %s LOCATION '%s' AS SELECT * FROM lake.%s"
                    .formatted(format.label(), properties, directory().toUri(), source.name()));
            Files.write(directory().resolve(MANIFEST), files());
        }
        reset();
    }

    /** Has a session see the table as it is now. */
    void open(SqlSession session, boolean local) {
        if (format != Format.ICEBERG) {
            session.require("CREATE OR REPLACE TEMPORARY VIEW lineitem %s USING %s OPTIONS (path '%s')"
                    .formatted(
                            format == Format.CSV ? COLUMNS : "",
                            format.label(),
                            local ? directory().toUri() : "s3a://" + key()));
        }
    }

    /** Appends 1% more rows and, where the format can, deletes a few from all over the table. */
    void change(SqlSession writer) {
        if (format == Format.ICEBERG) {
            try (SqlSession trino = sandbox.trino()) {
                source.change(trino);
            }
            return;
        }
        String target = format == Format.DELTA ? "delta.`" + directory().toUri() + "`" : "lineitem";
        writer.require("INSERT INTO %s SELECT /*+ REPARTITION(1) */ * FROM lake.%s WHERE %s"
                .formatted(target, source.name(), Lineitem.APPENDED));
        if (format == Format.DELTA) {
            writer.require("DELETE FROM %s WHERE %s".formatted(target, Lineitem.DELETED));
        }
    }

    void reset() {
        try (SqlSession trino = sandbox.trino()) {
            source.reset(trino);
            if (format != Format.ICEBERG) {
                List<String> original = Files.readAllLines(directory().resolve(MANIFEST));
                for (String file : files()) {
                    if (!original.contains(file) && !file.equals(MANIFEST)) {
                        Files.delete(directory().resolve(file));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> files() throws IOException {
        try (Stream<Path> paths = Files.walk(directory())) {
            return paths.filter(Files::isRegularFile)
                    .map(path -> directory().relativize(path).toString())
                    .toList();
        }
    }

    String key() {
        return "lake/copies/" + source.name() + "_" + format.label();
    }

    private Path directory() {
        return sandbox.layout().objects().resolve(key());
    }
}
