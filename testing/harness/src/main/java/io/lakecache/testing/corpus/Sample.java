package io.lakecache.testing.corpus;

import io.lakecache.testing.sql.Dialect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A file or Delta table to read. */
record Sample(Path path, String format) {
    private static final Map<String, String> FORMATS =
            Map.of("parquet", "parquet", "orc", "orc", "csv", "csv", "txt", "text");

    static List<Sample> findAll(Path start) throws IOException {
        if (Files.isDirectory(start.resolve("_delta_log"))) {
            return List.of(new Sample(start, "delta"));
        }
        if (!Files.isDirectory(start)) {
            String name = start.getFileName().toString();
            String format =
                    FORMATS.get(name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT));
            return format == null ? List.of() : List.of(new Sample(start, format));
        }
        List<Sample> samples = new ArrayList<>();
        try (Stream<Path> children = Files.list(start)) {
            for (Path child : children.sorted().toList()) {
                samples.addAll(findAll(child));
            }
        }
        return samples;
    }

    String createView() {
        // Spark reads a file's path as a pattern.
        String literal =
                format.equals("delta") ? path.toString() : path.toString().replaceAll("[\\\\{}\\[\\]*?]", "\\\\$0");
        return "CREATE OR REPLACE TEMPORARY VIEW sample USING %s OPTIONS (path %s%s)"
                .formatted(
                        format,
                        Dialect.SPARK.literal(literal),
                        format.equals("csv") ? ", header true, inferSchema true" : "");
    }
}
