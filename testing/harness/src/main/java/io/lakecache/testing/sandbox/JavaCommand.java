package io.lakecache.testing.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds the command line of a JVM. */
final class JavaCommand {
    private JavaCommand() {}

    static Path currentJavaHome() {
        return Path.of(requireNonNull(System.getProperty("java.home")));
    }

    /** The JVM runs in {@code directory}, which gets its argument file. */
    static ProcessBuilder of(Path javaHome, Path directory, List<Path> classpath, List<String> arguments)
            throws IOException {
        // An argument file keeps the command short enough for the system to report it whole.
        Path file = Files.createDirectories(directory).resolve("classpath.args");
        String joined = classpath.stream().map(Path::toString).collect(joining(File.pathSeparator));
        Files.writeString(file, "-cp \"" + joined.replace("\\", "\\\\").replace("\"", "\\\"") + "\"");
        List<String> command =
                new ArrayList<>(List.of(javaHome.resolve("bin/java").toString(), "@" + file));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        return builder;
    }
}
