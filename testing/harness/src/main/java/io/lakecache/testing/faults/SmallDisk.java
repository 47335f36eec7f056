package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.SandboxException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** A file system of 128 MB over a directory, in the mount namespace that {@code testing/bench} has made for this run. */
final class SmallDisk implements AutoCloseable {
    private final Path directory;

    SmallDisk(Path directory) throws IOException, InterruptedException {
        this.directory = Files.createDirectories(directory);
        if (!run("mount", "-t", "tmpfs", "-o", "size=128m,mode=700", "lakecache")) {
            throw new SandboxException("Cannot mount a file system over " + directory);
        }
    }

    /** Returns false while a file is open for writing. */
    boolean makeReadOnly() throws IOException, InterruptedException {
        return run("mount", "-o", "remount,ro,bind");
    }

    /** Takes whatever space is free now. */
    void fill() {
        byte[] block = new byte[4096];
        try (OutputStream out = Files.newOutputStream(filler(), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            while (true) {
                out.write(block);
            }
        } catch (IOException _) {
            // It is full.
        }
    }

    void mend() throws IOException, InterruptedException {
        run("mount", "-o", "remount,rw,bind");
        Files.deleteIfExists(filler());
    }

    @Override
    public void close() throws IOException {
        new ProcessBuilder("umount", "--lazy", directory.toString())
                .start()
                .onExit()
                .join();
    }

    private Path filler() {
        return directory.resolve("filler");
    }

    private boolean run(String... command) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.add(directory.toString());
        return new ProcessBuilder(arguments)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .waitFor()
                == 0;
    }
}
