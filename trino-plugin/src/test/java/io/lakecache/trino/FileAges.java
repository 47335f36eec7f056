package io.lakecache.trino;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/** A file is not cached in its first seconds, which tests would rather not wait for. */
final class FileAges {
    private FileAges() {}

    /** Dates back the files that were just written. */
    static void age(Path directory, Duration by) {
        for (File file : Objects.requireNonNullElse(directory.toFile().listFiles(), new File[0])) {
            if (file.isDirectory()) {
                age(file.toPath(), by);
            } else if (Math.abs(System.currentTimeMillis() - file.lastModified()) < 5_000) {
                file.setLastModified(file.lastModified() - by.toMillis());
            }
        }
    }
}
