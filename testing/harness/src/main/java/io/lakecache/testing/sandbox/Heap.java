package io.lakecache.testing.sandbox;

import java.io.BufferedReader;
import java.io.IOException;

/** Looks at another JVM's heap. */
public final class Heap {
    private Heap() {}

    /** What remains after a full collection. */
    public static long liveBytes(long pid) throws IOException {
        String jcmd = JavaCommand.currentJavaHome().resolve("bin/jcmd").toString();
        Process histogram = new ProcessBuilder(jcmd, Long.toString(pid), "GC.class_histogram").start();
        try (BufferedReader lines = histogram.inputReader()) {
            // The last line is "Total <objects> <bytes>".
            String total = lines.lines()
                    .filter(line -> line.startsWith("Total"))
                    .findFirst()
                    .orElseThrow();
            return Long.parseLong(total.substring(total.lastIndexOf(' ') + 1));
        }
    }
}
