package io.lakecache.index;

import io.lakecache.state.StateFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The segments of one index on object storage, where any node of either engine finds them. A file is never rewritten. */
public final class SharedSegments {
    private static final String DIRECTORY = "segments";
    private static final Duration LISTING_LIFE = Duration.ofSeconds(5);

    private final StateFiles files;
    private Map<String, List<SegmentName>> byFamily = Map.of();
    private Instant listed = Instant.MIN;

    public SharedSegments(StateFiles files) {
        this.files = files;
    }

    /** Deletes the segments of every file but these, which are asked for after the listing, so that none is newer. */
    public void retain(Supplier<Set<String>> locations) throws IOException {
        List<SegmentName> stored = list();
        Set<String> live = locations.get().stream().map(IndexedRange::nameOf).collect(Collectors.toSet());
        for (SegmentName name : stored) {
            if (!live.contains(name.family().substring(0, name.family().indexOf('-')))) {
                files.delete(path(name));
            }
        }
    }

    /** The segments of a file and key, as of a few seconds ago. */
    synchronized List<SegmentName> family(String family) throws IOException {
        if (listed.plus(LISTING_LIFE).isBefore(Instant.now())) {
            byFamily = new HashMap<>(list().stream().collect(Collectors.groupingBy(SegmentName::family)));
            listed = Instant.now();
        }
        return byFamily.getOrDefault(family, List.of());
    }

    /** Empty if it is gone or damaged. A damaged one is deleted, to be built again. */
    Optional<byte[]> read(SegmentName name) throws IOException {
        try {
            Optional<byte[]> segment = PuffinFile.decode(name.toString(), files.read(path(name)));
            if (segment.isEmpty()) {
                files.delete(path(name));
            }
            return segment;
        } catch (FileNotFoundException | NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** Another builder may have come first, with the same bytes. */
    void write(SegmentName name, byte[] segment) throws IOException {
        files.create(path(name), PuffinFile.encode(name.toString(), segment));
        synchronized (this) {
            byFamily = byFamily.isEmpty() ? new HashMap<>() : byFamily;
            byFamily.merge(
                    name.family(),
                    List.of(name),
                    (known, added) -> Stream.concat(known.stream(), added.stream())
                            .distinct()
                            .toList());
        }
    }

    private List<SegmentName> list() throws IOException {
        return files.list(DIRECTORY).stream()
                .flatMap(name -> SegmentName.parse(name).stream())
                .toList();
    }

    private static String path(SegmentName name) {
        return DIRECTORY + "/" + name;
    }
}
