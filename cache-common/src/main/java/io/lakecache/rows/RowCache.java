package io.lakecache.rows;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.store.DiskStore;
import io.lakecache.store.TieredStore;
import io.lakecache.store.Tiers;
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
    private final long maxColumnBytes;
    private final long maxCollectingBytes;
    private final AtomicLong collectingBytes = new AtomicLong();

    /** A fifth of the memory is set aside for the values that running scans are collecting. */
    public RowCache(long maxMemoryBytes, DiskStore disk) {
        this.maxCollectingBytes = maxMemoryBytes / 5;
        this.maxColumnBytes = Math.min(MAX_COLUMN_BYTES, maxCollectingBytes / 2);
        this.store = new TieredStore<>(maxMemoryBytes - maxCollectingBytes, CachedColumn::sizeBytes, disk);
    }

    // A column's id holds its engine and type, and so decides C.
    @SuppressWarnings("unchecked")
    public <C> @Nullable CachedColumn<C> load(Fingerprint rows, ScanColumn<?, C> column, Tiers tiers) {
        if (column.id() == null) {
            return null;
        }
        return (CachedColumn<C>)
                store.load(key(rows, column.id()), tiers, stored -> CachedColumn.decode(stored, column.format()));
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

    public long diskBytes() {
        return store.diskBytes();
    }

    <C> void put(Fingerprint rows, ScanColumn<?, C> column, CachedColumn<C> values, Tiers tiers) {
        store.put(
                key(rows, requireNonNull(column.id())),
                values,
                values.isRefused() ? Tiers.MEMORY : tiers,
                () -> values.encode(column.format()));
    }

    long maxColumnBytes() {
        return maxColumnBytes;
    }

    /** Adjusts the bytes being collected, and returns whether they are within their share. */
    boolean charge(long bytes) {
        return collectingBytes.addAndGet(bytes) <= maxCollectingBytes;
    }

    private static Fingerprint key(Fingerprint rows, Fingerprint column) {
        return Fingerprint.of("column").add(rows).add(column).buildBeside(rows);
    }
}
