package io.lakecache.testing.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Lays out a plugin directory like a distribution's, from Maven artifacts, and installs our jar as a user would. */
final class TrinoPlugins {
    private TrinoPlugins() {}

    static void install(Layout layout, Path plugins) throws IOException {
        Directories.delete(plugins);
        Path iceberg = plugins.resolve("iceberg");
        assemble(iceberg, layout.dependencies("trino-iceberg"), "io.trino.plugin.iceberg.IcebergPlugin");
        Files.copy(layout.trinoJar(), iceberg.resolve(layout.trinoJar().getFileName()));
        assemble(
                plugins.resolve("generators"),
                layout.dependencies("trino-generators"),
                "io.trino.plugin.tpch.TpchPlugin",
                "io.trino.plugin.tpcds.TpcdsPlugin");
    }

    private static void assemble(Path directory, List<Path> jars, String... pluginClasses) throws IOException {
        Directories.link(jars, directory);
        // The Maven jars lack the service file that a distribution adds.
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(directory.resolve("services.jar")))) {
            jar.putNextEntry(new JarEntry("META-INF/services/io.trino.spi.Plugin"));
            jar.write(String.join("\n", pluginClasses).getBytes(UTF_8));
        }
    }
}
