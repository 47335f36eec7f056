package io.lakecache.testing.sandbox;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where things are.
 *
 * @param root the checkout, with its modules built
 * @param home the sandbox's state
 */
public record Layout(Path root, Path home) {

    /** The sandbox that the scripts use. */
    public static Layout standard() {
        Path root = Path.of(requireNonNull(System.getProperty("lakecache.root"), "lakecache.root"));
        return new Layout(root, root.resolve(".sandbox"));
    }

    public Path cache() {
        return home.resolve("cache");
    }

    /** Tasks, preload lists and rules. */
    public Path state() {
        return home.resolve("state");
    }

    /** The S3 server's files: a folder for each bucket. */
    public Path objects() {
        return home.resolve("s3");
    }

    public Path trinoJar(TrinoVersion version) {
        return root.resolve("trino-plugin/target/lakecache-trino-" + version.number() + ".jar");
    }

    /** Trino 476, as it is unpacked. */
    Path distribution() {
        return root.resolve("trino-plugin/476/target/trino-server-476");
    }

    Path sparkJar() {
        return root.resolve("spark-extension/target/lakecache-spark.jar");
    }

    Path sparkRunnerJar() {
        return root.resolve("testing/spark-runner/target/spark-runner.jar");
    }

    /** Spark runs on the machine's default Java, which need not be the 25 that Trino needs. */
    Path sparkJavaHome() {
        String home = System.getProperty("lakecache.spark.java", "");
        return home.isEmpty() ? JavaCommand.currentJavaHome() : Path.of(home);
    }

    /** The jars that a module under {@code testing} runs with. */
    List<Path> dependencies(String module) throws IOException {
        String classpath = Files.readString(root.resolve("testing/" + module + "/target/classpath"));
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(classpath.strip())
                .map(Path::of)
                .toList();
    }

    /** A module's own classes, then its dependencies. */
    public List<Path> classpath(String module) throws IOException {
        Path classes = root.resolve("testing/" + module + "/target/classes");
        return Stream.concat(Stream.of(classes), dependencies(module).stream()).toList();
    }
}
