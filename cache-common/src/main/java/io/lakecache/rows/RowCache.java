package io.lakecache.rows;

import static java.util.Objects.requireNonNull;

import io.lakecache.config.Layer;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import io.lakecache.store.DiskStore;
import io.lakecache.store.SharedTier;
import io.lakecache.store.TieredStore;
import io.lakecache.store.Tiers;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of candidate rows. An entry is keyed by the range, the column and the candidates themselves, so values
 * can never be lined up with other offsets than their own. Deleted rows are included, and masked when served.
 */
public final class RowCache {
    private static final long MAX_COLUMN_BYTES = 256L << 20;

    private final TieredStore<CachedColumn<?>> store;
    private final Limit collecting;
    private final AtomicLong collectingBytes = new AtomicLong();

    /** A fifth of the memory is set aside for the values that running scans are collecting. */
    public RowCache(Limit memory, DiskStore disk, SharedTier shared) {
        this.collecting = memory.share(0.2);
        this.store = new TieredStore<>(
                memory.share(0.8), CachedColumn::sizeBytes, disk, shared, Layer.ROW, (key, column) -> {});
    }

    /**
     * Gives null for each column that is not cached. The columns are of most use together, so each byte of them gets an
     * equal share of the time saved.
     */
    public <S, C> List<@Nullable CachedColumn<C>> load(
            Fingerprint rows, List<ScanColumn<S, C>> columns, Tiers tiers, long nanosSaved) {
        List<@Nullable CachedColumn<C>> found = new ArrayList<>();
        columns.forEach(column -> found.add(find(rows, column, tiers)));
        long bytes = found.stream()
                .mapToLong(values -> values == null ? 0 : values.sizeBytes())
                .sum();
        for (int column = 0; column < columns.size(); column++) {
            CachedColumn<C> values = found.get(column);
            if (values != null) {
                store.use(key(rows, columns.get(column)), values, tiers, nanosPerByte(nanosSaved, bytes));
            }
        }
        return found;
    }

    /** Collects those of the columns that are not null and have an id. */
    public <S, C> RowCollector<S, C> collect(List<@Nullable ScanColumn<S, C>> columns, Tiers tiers) {
        return new RowCollector<>(this, columns, tiers);
    }

    public void clear(IntPredicate folders) {
        store.clear(folders);
    }

    public long memoryBytes() {
        return store.memoryBytes() + collectingBytes.get();
    }

    public void reportMemory(Usage.Entries usage) {
        store.reportMemory(usage);
    }

    <C> void put(Fingerprint rows, ScanColumn<?, C> column, CachedColumn<C> values, Tiers tiers, double nanosPerByte) {
        store.put(
                key(rows, column),
                values,
                values.isRefused() ? Tiers.MEMORY : tiers,
                nanosPerByte,
                () -> values.encode(column.format()));
    }

    long maxColumnBytes() {
        return Math.min(MAX_COLUMN_BYTES, collecting.bytes() / 2);
    }

    /** Adjusts the bytes being collected, and returns whether they are within their share. */
    boolean charge(long bytes) {
        return collectingBytes.addAndGet(bytes) <= collecting.bytes();
    }

    static double nanosPerByte(long nanos, long bytes) {
        return (double) nanos / Math.max(256, bytes);
    }

    // A column's id holds its engine and type, and so decides C.
    @SuppressWarnings("unchecked")
    private <C> @Nullable CachedColumn<C> find(Fingerprint rows, ScanColumn<?, C> column, Tiers tiers) {
        return column.id() == null
                ? null
                : (CachedColumn<C>)
                        store.find(key(rows, column), tiers, stored -> CachedColumn.decode(stored, column.format()));
    }

    private static Fingerprint key(Fingerprint rows, ScanColumn<?, ?> column) {
        return Fingerprint.of("column")
                .add(rows)
                .add(requireNonNull(column.id()))
                .buildBeside(rows);
    }
}
