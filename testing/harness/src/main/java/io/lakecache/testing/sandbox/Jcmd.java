package io.lakecache.testing.sandbox;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Sends diagnostic commands to a JVM that the sandbox started. */
public final class Jcmd {
    private Jcmd() {}

    /** Returns the lines of the answer. */
    public static List<String> run(long pid, String... command) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of(JavaCommand.currentJavaHome().resolve("bin/jcmd").toString(), Long.toString(pid)));
        arguments.addAll(List.of(command));
        try (BufferedReader lines = new ProcessBuilder(arguments).start().inputReader()) {
            return lines.lines().toList();
        }
    }

    /** What remains on the heap after a full collection. */
    public static long liveHeapBytes(long pid) throws IOException {
        // The last line is "Total <objects> <bytes>".
        String total = run(pid, "GC.class_histogram").stream()
                .filter(line -> line.startsWith("Total"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
    }
}
