package io.lakecache.metrics;

import io.lakecache.sql.Row;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bytes that one node holds, by layer and by the folder of their table. */
public final class Usage implements Serializable {
    private static final long serialVersionUID = 1;

    private final HashMap<Place, Long> bytes = new HashMap<>();

    /** Is told of each entry of a store. */
    public interface Entries {
        void add(int folder, long bytes);
    }

    /** {@code folder} is null for what belongs to no one table. */
    private record Place(
            String layer, boolean onDisk, @Nullable Integer folder) implements Serializable {}

    /** Adds one tier of a layer. What its entries leave of {@code totalBytes} belongs to no table. */
    public void add(String layer, boolean onDisk, long totalBytes, Consumer<Entries> entries) {
        Map<Integer, Long> byFolder = new HashMap<>();
        entries.accept((folder, size) -> byFolder.merge(folder, size, Long::sum));
        byFolder.forEach((folder, size) -> bytes.put(new Place(layer, onDisk, folder), size));
        long rest = totalBytes
                - byFolder.values().stream().mapToLong(Long::longValue).sum();
        if (rest > 0) {
            bytes.put(new Place(layer, onDisk, null), rest);
        }
    }

    /** Of the shape {@link Shape#CACHE_USAGE}. */
    public List<Row> rows(String node, TableNames tables) {
        record Line(String layer, @Nullable String table) {}
        Map<Line, long[]> lines = new HashMap<>();
        bytes.forEach((place, size) -> lines.computeIfAbsent(
                        new Line(place.layer(), place.folder() == null ? null : tables.find(place.folder())),
                        line -> new long[2])[place.onDisk() ? 1 : 0] += size);
        return lines.entrySet().stream()
                .map(line -> Row.of(
                        node, line.getKey().layer(), line.getKey().table(), line.getValue()[0], line.getValue()[1]))
                .toList();
    }
}
