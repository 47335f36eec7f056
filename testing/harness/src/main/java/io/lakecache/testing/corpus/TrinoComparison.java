package io.lakecache.testing.corpus;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.TrinoVersion;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Copies each sample to the S3 server, and reads it as a Hive or Delta Lake table. Spark says what its columns are. */
final class TrinoComparison extends Comparison {
    private static final Pattern TYPE_PART = Pattern.compile("([^<>,:()]+):|struct<|[<>]|\\w+");
    private static final Map<String, String> TRINO_PARTS = Map.of(
            "struct<",
            "row(",
            "<",
            "(",
            ">",
            ")",
            "string",
            "varchar",
            "void",
            "varchar",
            "binary",
            "varbinary",
            "float",
            "real",
            "timestamp_ntz",
            "timestamp");

    private final SqlSession spark;
    private final Path objects;
    private final List<String> suffixes;
    private String table = "";
    private int samples;

    TrinoComparison(Sandbox sandbox, TrinoVersion version, SqlSession stock, SqlSession lake, SqlSession spark)
            throws IOException {
        super(stock, lake);
        this.spark = spark;
        this.objects = sandbox.layout().objects();
        this.suffixes = version == TrinoVersion.V476 ? List.of("_hive", "_delta") : List.of("_hive");
        for (String folder : List.of("lake/corpus", "lake/hive/corpus", "lake/delta/corpus")) {
            Directories.delete(objects.resolve(folder));
        }
        suffixes.forEach(suffix -> stock.require("CREATE SCHEMA IF NOT EXISTS stock" + suffix + ".corpus"));
    }

    @Override
    List<Column> declare(Sample sample, List<String> differences) throws IOException {
        String suffix = sample.format().equals("delta") ? "_delta" : "_hive";
        if (!suffixes.contains(suffix) || spark.execute(sample.createView()).error() != null) {
            return List.of();
        }
        table = "sample_" + ++samples;
        String key = "lake/corpus/" + table;
        copy(
                sample.path(),
                Files.isDirectory(sample.path())
                        ? objects.resolve(key)
                        : objects.resolve(key).resolve("file"));
        stock.require("USE stock" + suffix + ".corpus");
        lake.require("USE lake" + suffix + ".corpus");
        stock.execute(
                suffix.equals("_delta")
                        ? "CALL system.register_table('corpus', '%s', 's3://%s')".formatted(table, key)
                        : createTable(sample, key));
        return columns(stock.execute("DESCRIBE " + table));
    }

    @Override
    List<String> queries(Column filtered, List<Column> all) {
        String digest = all.stream()
                .map(column -> "checksum(" + quote(column.name()) + ")")
                .collect(joining(", ", "SELECT count(*), ", " FROM " + table + " WHERE "));
        String column = quote(filtered.name());
        if (filtered.type().matches("(row|array|map)\\(.*")) {
            return List.of(digest + column + " IS NULL", digest + column + " IS NOT NULL");
        }
        String text = filtered.type().equals("varbinary")
                ? "to_hex(%s)".formatted(column)
                : "CAST(%s AS varchar)".formatted(column);
        List<String> queries =
                new ArrayList<>(List.of(digest + "%s IS NULL OR crc32(to_utf8(%s)) %% 16 = 1".formatted(column, text)));
        Answer first = stock.execute("SELECT %s FROM %s WHERE %s IS NOT NULL LIMIT 1".formatted(text, table, column));
        if (!first.rows().isEmpty()) {
            queries.add(digest
                    + "%s = try_cast(%s AS %s)"
                            .formatted(column, Dialect.TRINO.literal(first.value()), filtered.type()));
        }
        return queries;
    }

    @Override
    long hits() {
        return suffixes.stream()
                .mapToLong(suffix -> Long.parseLong(lake.require("SELECT value FROM lake" + suffix
                                + ".system.cache_statistics WHERE name = 'predicateCache.hits'")
                        .value()))
                .sum();
    }

    private String createTable(Sample sample, String key) {
        boolean csv = sample.format().equals("csv");
        return columns(spark.require("DESCRIBE QUERY SELECT * FROM sample")).stream()
                .map(column -> quote(column.name()) + " " + (csv ? "varchar" : trinoType(column.type())))
                .collect(joining(
                        ", ",
                        "CREATE TABLE " + table + " (",
                        ") WITH (external_location = 's3://%s', format = '%s'%s)"
                                .formatted(
                                        key,
                                        sample.format().equals("text") ? "textfile" : sample.format(),
                                        csv ? ", skip_header_line_count = 1" : "")));
    }

    private static String trinoType(String sparkType) {
        return TYPE_PART
                .matcher(sparkType)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(1) != null
                                ? quote(part.group(1)) + " "
                                : TRINO_PARTS.getOrDefault(part.group(), part.group())));
    }

    /** The copies are dated back, since a file is not cached in its first seconds. */
    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                Path target = to.resolve(from.relativize(file));
                Files.createDirectories(requireNonNull(target.getParent()));
                Files.setLastModifiedTime(
                        Files.copy(file, target), FileTime.from(Instant.now().minusSeconds(60)));
            }
        }
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
