package io.lakecache.testing.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** File chores of the sandbox. */
public final class Directories {
    private Directories() {}

    /** Deletes a tree if it exists, without following links. */
    public static void delete(Path directory) throws IOException {
        if (Files.exists(directory)) {
            try (Stream<Path> paths = Files.walk(directory)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    /** Makes a directory of links to jars. A number keeps their order, and tells apart those that share a name. */
    static void link(List<Path> jars, Path directory) throws IOException {
        Files.createDirectories(directory);
        for (int i = 0; i < jars.size(); i++) {
            Files.createSymbolicLink(
                    directory.resolve("%03d-%s".formatted(i, jars.get(i).getFileName())), jars.get(i));
        }
    }

    static void writeProperties(Path file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        properties.putAll(values);
        Files.createDirectories(requireNonNull(file.getParent()));
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, "Written by testing/sandbox at each start");
        }
    }
}
