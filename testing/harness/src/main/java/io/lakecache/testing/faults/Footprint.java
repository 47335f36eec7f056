package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.Jcmd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a JVM holds. */
final class Footprint {
    static final String HEAP = "live heap, MB";
    static final String OFF_HEAP = "direct memory, MB";
    static final String THREADS = "threads";
    static final String FILES = "open files";

    /** Where the JVM's tracking counts direct buffers and other native allocations of Java code. */
    private static final Pattern DIRECT = Pattern.compile("Other \\(reserved=\\d+KB, committed=(\\d+)KB");

    private Footprint() {}

    static Map<String, Double> of(long pid) throws IOException {
        Map<String, Double> held = new LinkedHashMap<>();
        held.put(HEAP, Jcmd.liveHeapBytes(pid) / 0x1p20);
        held.put(
                OFF_HEAP,
                DIRECT.matcher(String.join("\n", Jcmd.run(pid, "VM.native_memory", "summary")))
                        .results()
                        .mapToDouble(kilobytes -> Long.parseLong(kilobytes.group(1)) / 1024.0)
                        .findFirst()
                        .orElseThrow());
        held.put(THREADS, entries(pid, "task"));
        held.put(FILES, entries(pid, "fd"));
        return held;
    }

    private static double entries(long pid, String directory) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc", Long.toString(pid), directory))) {
            return (double) entries.count();
        }
    }
}
