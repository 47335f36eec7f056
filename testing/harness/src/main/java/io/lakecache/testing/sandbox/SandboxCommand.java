package io.lakecache.testing.sandbox;

import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code testing/sandbox}. */
@Command(name = "sandbox", description = "A local lakehouse with Lakecache installed.")
public final class SandboxCommand {
    private static final int MAX_WORKERS = 8;

    private final Sandbox sandbox = new Sandbox(Layout.standard());

    @Command(description = "Starts the S3 server and Trino, and prints the JDBC URL.")
    void start(
            @Option(names = "--trino", defaultValue = "483", paramLabel = "VERSION", description = "483 or 476")
                    String version,
            @Option(
                            names = "--workers",
                            defaultValue = "0",
                            paramLabel = "N",
                            description = "Worker processes beside the coordinator.")
                    int workers,
            @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A property for the Lakecache catalogs.")
                    @Nullable
                    Map<String, String> settings)
            throws IOException, InterruptedException {

        if (workers < 0 || workers > MAX_WORKERS) {
            throw new SandboxException("--workers must be from 0 to %s: %s".formatted(MAX_WORKERS, workers));
        }
        sandbox.start(new Sandbox.Options(
                TrinoVersion.of(version), workers, settings == null ? Map.of() : settings, Map.of()));
        System.out.println(sandbox.jdbcUrl());
        System.err.println("With the result cache: " + sandbox.endpointUrl());
    }

    @Command(description = "Runs the ;-separated statements of a file in one session, going on after errors.")
    void sql(
            @Parameters(paramLabel = "ENGINE", description = "trino, trino-endpoint, spark or spark-stock")
                    String engine,
            @Parameters(paramLabel = "FILE") Path file,
            @Option(names = "--json", description = "Print one line of JSON for each statement.") boolean json,
            @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A setting for Spark.") @Nullable
                    Map<String, String> settings)
            throws IOException {
        List<String> statements = (engine.startsWith("trino") ? Dialect.TRINO : Dialect.SPARK).split(read(file));
        try (SqlSession session = open(engine, settings == null ? Map.of() : settings)) {
            for (String statement : statements) {
                Sandbox.Measurement measurement = sandbox.measure(session, statement);
                System.out.println(json ? AnswerFormat.json(measurement) : AnswerFormat.text(measurement));
            }
        }
    }

    @Command(description = "Stops what start started. Tables and caches stay.")
    void stop() throws IOException, InterruptedException {
        sandbox.stop();
    }

    private SqlSession open(String engine, Map<String, String> settings) throws IOException {
        return switch (engine) {
            case "trino" -> sandbox.trino();
            case "trino-endpoint" -> sandbox.trinoEndpoint();
            case "spark" -> sandbox.spark().lakecache(settings);
            case "spark-stock" -> sandbox.spark().stock(settings);
            default ->
                throw new SandboxException(
                        "Unknown engine %s: use trino, trino-endpoint, spark or spark-stock".formatted(engine));
        };
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new SandboxException("Cannot read %s as UTF-8 text: %s".formatted(file, e), e);
        }
    }
}
