package io.lakecache.testing.sandbox;

import io.lakecache.testing.sql.Logs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A server process that outlives the command that started it. Its directory holds its process id and log. */
record Daemon(Path directory) {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(4);
    private static final Path SETSID = Path.of("/usr/bin/setsid");

    void start(List<Path> classpath, List<String> arguments) throws IOException {
        start(JavaCommand.of(JavaCommand.currentJavaHome(), directory, classpath, arguments));
    }

    /** The command line must name a file in this directory. */
    void start(ProcessBuilder builder) throws IOException {
        if (Files.isExecutable(SETSID)) {
            builder.command().addFirst(SETSID.toString());
        }
        Process process =
                builder.redirectErrorStream(true).redirectOutput(log().toFile()).start();
        process.getOutputStream().close();
        Files.writeString(directory.resolve("pid"), Long.toString(process.pid()));
    }

    /** Waits for {@code ready}, and fails with the end of the log if the process dies first. */
    void await(BooleanSupplier ready) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        while (!ready.getAsBoolean()) {
            Thread.sleep(200);
            if (!isRunning() || Instant.now().isAfter(deadline)) {
                throw new SandboxException(directory.getFileName() + " did not start. " + Logs.tail(log()));
            }
        }
    }

    boolean isRunning() throws IOException {
        return process().isPresent();
    }

    void stop() throws IOException, InterruptedException {
        Optional<ProcessHandle> process = process();
        process.ifPresent(ProcessHandle::destroy);
        for (int waitedMillis = 0; isRunning(); waitedMillis += 50) {
            if (waitedMillis > 20_000) {
                process.ifPresent(ProcessHandle::destroyForcibly);
            }
            Thread.sleep(50);
        }
        Files.deleteIfExists(directory.resolve("pid"));
    }

    /** Gives it no time to finish anything. */
    void kill() throws IOException {
        ProcessHandle process = process().orElseThrow();
        process.destroyForcibly();
        process.onExit().join();
    }

    /** Whether its log says so. */
    boolean hasLogged(String text) {
        return Logs.contains(log(), text);
    }

    long pid() throws IOException {
        return process().orElseThrow().pid();
    }

    /** Process ids are reused, so the command line must name this directory too. */
    private Optional<ProcessHandle> process() throws IOException {
        Path file = directory.resolve("pid");
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        return ProcessHandle.of(Long.parseLong(Files.readString(file)))
                .filter(process -> process.info().commandLine().orElse("").contains(directory + File.separator));
    }

    private Path log() {
        return directory.resolve("server.log");
    }
}
