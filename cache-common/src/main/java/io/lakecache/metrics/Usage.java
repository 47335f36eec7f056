package io.lakecache.metrics;

import static io.lakecache.metrics.Counter.BLOCK_FETCHED_BYTES;
import static io.lakecache.metrics.Counter.BLOCK_HIT_BYTES;
import static io.lakecache.metrics.Counter.INDEX_HITS;
import static io.lakecache.metrics.Counter.INDEX_MISSES;
import static io.lakecache.metrics.Counter.METADATA_HITS;
import static io.lakecache.metrics.Counter.METADATA_MISSES;
import static io.lakecache.metrics.Counter.PREDICATE_HITS;
import static io.lakecache.metrics.Counter.PREDICATE_MISSES;
import static io.lakecache.metrics.Counter.PREDICATE_UNSELECTIVE;
import static io.lakecache.metrics.Counter.RESULT_HITS;
import static io.lakecache.metrics.Counter.RESULT_MISSES;
import static io.lakecache.metrics.Counter.ROW_HITS;
import static io.lakecache.metrics.Counter.ROW_MISSES;

import io.lakecache.config.Budget;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one node holds, and how often that was of use, by layer and by the folder of a table. */
public final class Usage implements Serializable {
    private static final long serialVersionUID = 1;
    private static final List<Rate> RATES = List.of(
            new Rate(Budget.BLOCK_MEMORY, BLOCK_HIT_BYTES, BLOCK_FETCHED_BYTES),
            new Rate(Budget.METADATA_MEMORY, METADATA_HITS, METADATA_MISSES),
            new Rate(Budget.PREDICATE_MEMORY, PREDICATE_HITS, PREDICATE_MISSES, PREDICATE_UNSELECTIVE),
            new Rate(Budget.ROW_MEMORY, ROW_HITS, ROW_MISSES),
            new Rate(Budget.INDEX_MEMORY, INDEX_HITS, INDEX_MISSES));
    private static final Rate RESULTS = new Rate(Budget.RESULT_MEMORY, RESULT_HITS, RESULT_MISSES);

    private final HashMap<Place, Figures> figures = new HashMap<>();

    /** Is told of each entry of a store. */
    public interface Entries {
        void add(int folder, long bytes);
    }

    /** {@code folder} is null for what belongs to no one table. */
    private record Place(String layer, @Nullable Integer folder) implements Serializable {}

    private record Rate(Budget layer, Counter hits, List<Counter> misses) {
        Rate(Budget layer, Counter hits, Counter... misses) {
            this(layer, hits, List.of(misses));
        }
    }

    private record Figures(long memoryBytes, long diskBytes, long hits, long misses) implements Serializable {
        Figures plus(Figures other) {
            return new Figures(
                    memoryBytes + other.memoryBytes,
                    diskBytes + other.diskBytes,
                    hits + other.hits,
                    misses + other.misses);
        }
    }

    /** Starts from a node's counts. */
    public Usage(Counters counters) {
        counters.tables().read().forEach((folder, counts) -> RATES.forEach(rate -> add(rate, folder, counts)));
        add(RESULTS, null, counters.read());
    }

    /** Adds one tier of a layer. What its entries leave of {@code totalBytes} belongs to no table. */
    public void add(Budget tier, long totalBytes, Consumer<Entries> entries) {
        Map<@Nullable Integer, Long> byFolder = new HashMap<>();
        entries.accept((folder, size) -> byFolder.merge(folder, size, Long::sum));
        long rest = totalBytes
                - byFolder.values().stream().mapToLong(Long::longValue).sum();
        if (rest > 0) {
            byFolder.put(null, rest);
        }
        byFolder.forEach((folder, size) -> figures.merge(
                new Place(tier.layer(), folder),
                tier.isMemory() ? new Figures(size, 0, 0, 0) : new Figures(0, size, 0, 0),
                Figures::plus));
    }

    /** Of the shape {@link Shape#CACHE_USAGE}. */
    public List<Row> rows(String node, TableNames tables) {
        record Line(String layer, @Nullable String table) {}
        Map<Line, Figures> lines = new HashMap<>();
        figures.forEach((place, own) -> lines.merge(
                new Line(place.layer(), place.folder() == null ? null : tables.find(place.folder())),
                own,
                Figures::plus));
        return lines.entrySet().stream()
                .map(line -> row(node, line.getKey().layer(), line.getKey().table(), line.getValue()))
                .toList();
    }

    private static Row row(String node, String layer, @Nullable String table, Figures sum) {
        return Row.of(
                node,
                layer,
                table,
                sum.memoryBytes(),
                sum.diskBytes(),
                sum.hits(),
                sum.misses(),
                Counts.hitRate(sum.hits(), sum.misses()));
    }

    private void add(Rate rate, @Nullable Integer folder, Counts counts) {
        long hits = counts.sum(rate.hits());
        long misses = rate.misses().stream().mapToLong(counts::sum).sum();
        if (hits + misses > 0) {
            figures.put(new Place(rate.layer().layer(), folder), new Figures(0, 0, hits, misses));
        }
    }
}
