package io.lakecache.testing.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lays out a plugin directory, and installs our jar as a user would. */
final class TrinoPlugins {
    private TrinoPlugins() {}

    static void install(Layout layout, Sandbox.Options options, Path plugins) throws IOException {
        TrinoVersion version = options.trino();
        Directories.delete(plugins);
        List<String> wrapped =
                version == TrinoVersion.V476 ? List.of("iceberg", "hive", "delta-lake") : List.of("iceberg", "hive");
        if (version == TrinoVersion.V476) {
            // The distribution's other plugins would only slow its start.
            for (String plugin :
                    Stream.concat(wrapped.stream(), Stream.of("tpch", "tpcds")).toList()) {
                try (Stream<Path> jars =
                        Files.list(layout.distribution().resolve("plugin").resolve(plugin))) {
                    Directories.link(jars.filter(Files::isRegularFile).toList(), plugins.resolve(plugin));
                }
            }
            Directories.link(
                    layout.dependencies("trino-iceberg").stream()
                            .filter(jar -> jar.getFileName().toString().startsWith("h2-"))
                            .toList(),
                    plugins.resolve("iceberg"));
        } else {
            assemble(
                    plugins.resolve("iceberg"),
                    layout.dependencies("trino-iceberg"),
                    "io.trino.plugin.iceberg.IcebergPlugin");
            assemble(plugins.resolve("hive"), layout.dependencies("trino-hive"), "io.trino.plugin.hive.HivePlugin");
            assemble(
                    plugins.resolve("generators"),
                    layout.dependencies("trino-generators"),
                    "io.trino.plugin.tpch.TpchPlugin",
                    "io.trino.plugin.tpcds.TpcdsPlugin");
        }
        if (options.isFaultTolerant()) {
            assemble(
                    plugins.resolve("exchange"),
                    layout.dependencies("trino-exchange"),
                    "io.trino.plugin.exchange.filesystem.FileSystemExchangePlugin");
        }
        for (String plugin : options.lakecache() ? wrapped : List.<String>of()) {
            Files.copy(
                    layout.trinoJar(version),
                    plugins.resolve(plugin).resolve(layout.trinoJar(version).getFileName()));
        }
    }

    private static void assemble(Path directory, List<Path> jars, String... pluginClasses) throws IOException {
        Directories.link(jars, directory);
        // The Maven jars lack the service file that a distribution adds.
        try (java.util.jar.JarOutputStream jar =
                new java.util.jar.JarOutputStream(Files.newOutputStream(directory.resolve("services.jar")))) {
            jar.putNextEntry(new java.util.jar.JarEntry("META-INF/services/io.trino.spi.Plugin"));
            jar.write(String.join("\n", pluginClasses).getBytes(UTF_8));
        }
    }
}
