package io.lakecache;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Looks at a cache directory from outside. */
public final class CacheFiles {
    private CacheFiles() {}

    public static List<Path> entries(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(path -> Files.isRegularFile(path)
                            && path.getFileName().toString().matches("\\d+"))
                    .sorted()
                    .toList();
        }
    }

    /** What the file system has allocated, directories included. */
    public static long allocatedBytes(Path directory) throws IOException {
        try (BufferedReader output =
                new ProcessBuilder("du", "-sk", directory.toString()).start().inputReader()) {
            return Long.parseLong(output.readLine().split("\\s")[0]) * 1024;
        }
    }

    public static void flipByte(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 1;
        Files.write(file, bytes);
    }

    public static void truncate(Path file, int length) throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
    }
}
