package io.lakecache.testing.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A session in a Spark application of its own, which ends with it. */
public final class SparkSqlSession implements SqlSession {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final Pattern ANSWER = Pattern.compile("^(ready$|\\{\"|\\[[{\\]])");

    private final Process process;
    private final Path log;

    /** Returns when the application is ready. */
    public SparkSqlSession(ProcessBuilder application, Path log) throws IOException {
        this.log = log;
        this.process = application.redirectError(log.toFile()).start();
        readLine();
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public Answer execute(String sql) {
        return ask(sql, Answer.class);
    }

    /** Has several threads of the application run a query over and over. Returns all their answers. */
    public List<Answer> repeat(String query, int clients, Duration time) {
        return List.of(ask(Map.of("query", query, "clients", clients, "millis", time.toMillis()), Answer[].class));
    }

    /** Runs a query that the application builds with DataFrames from its parts. */
    public Answer frame(Map<String, Object> parts) {
        return ask(parts, Answer.class);
    }

    /** Runs each statement on a thread of its own. */
    public List<Answer> together(List<String> statements) {
        return List.of(ask(statements, Answer[].class));
    }

    private synchronized <T> T ask(Object request, Class<T> reply) {
        try {
            process.outputWriter(UTF_8)
                    .append(JSON.writeValueAsString(request))
                    .append('\n')
                    .flush();
            return JSON.readValue(readLine(), reply);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String readLine() throws IOException {
        // The JVM and Log4j write their own troubles to the same stream.
        String line = process.inputReader(UTF_8)
                .lines()
                .filter(ANSWER.asPredicate())
                .findFirst()
                .orElse(null);
        if (line == null) {
            throw new IOException("Spark has stopped. " + Logs.tail(log));
        }
        return line;
    }

    @Override
    public void close() {
        try {
            process.outputWriter(UTF_8).close();
            if (!process.waitFor(Duration.ofMinutes(1))) {
                process.destroyForcibly();
            }
        } catch (IOException _) {
            process.destroyForcibly();
        } catch (InterruptedException _) {
            process.destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }
}
