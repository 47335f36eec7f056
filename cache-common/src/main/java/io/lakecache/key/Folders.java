package io.lakecache.key;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Groups files by the folder of their table, as far as a location shows it. Every cache key carries its file's folder in
 * a few bits, so a table's entries can be found without an index. Two folders rarely share a number; if they do,
 * clearing one clears the other.
 */
public final class Folders {
    public static final int BITS = 20;

    private static final Pattern SCHEME = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*:/*|^/+");
    private static final Pattern HASH = Pattern.compile("[01]{4}|[01]{8}");
    private static final Splitter NAMES = Splitter.on('/').omitEmptyStrings();
    private static final Set<String> SUBFOLDERS = Set.of("data", "metadata", "_delta_log");

    private Folders() {}

    public static int ofFile(String location) {
        return ofDirectory(location.substring(0, location.lastIndexOf('/') + 1));
    }

    public static int ofDirectory(String location) {
        List<String> names = names(location);
        int end = names.size();
        while (end > 0
                && (names.get(end - 1).contains("=")
                        || HASH.matcher(names.get(end - 1)).matches())) {
            end--;
        }
        if (end > 0 && SUBFOLDERS.contains(names.get(end - 1))) {
            end--;
        }
        return Fingerprint.of(String.join("/", names.subList(0, end))).build().folder();
    }

    /** The {@code column=value} directories above a file. Empty if it has none. */
    public static String partition(String location) {
        return names(location.substring(0, location.lastIndexOf('/') + 1)).stream()
                .filter(name -> name.contains("="))
                .collect(joining("/"));
    }

    private static List<String> names(String directory) {
        return NAMES.splitToList(SCHEME.matcher(directory).replaceFirst(""));
    }
}
