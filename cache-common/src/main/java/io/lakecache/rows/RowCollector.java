package io.lakecache.rows;

import io.lakecache.key.Fingerprint;
import io.lakecache.store.Tiers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Copies the candidates' values while a range is read. A column is published whole or not at all. */
public final class RowCollector<S, C> implements AutoCloseable {
    /** Reading cached bytes back costs about this much, so a read that was faster is not worth replacing. */
    private static final double MIN_NANOS_SAVED_PER_BYTE = 1;

    private static final Logger LOG = LoggerFactory.getLogger(RowCollector.class);

    private final RowCache cache;
    private final Tiers tiers;
    private final List<@Nullable Collected> collected = new ArrayList<>();

    RowCollector(RowCache cache, List<@Nullable ScanColumn<S, C>> columns, Tiers tiers) {
        this.cache = cache;
        this.tiers = tiers;
        for (ScanColumn<S, C> column : columns) {
            collected.add(column == null || column.id() == null ? null : new Collected(column));
        }
    }

    public boolean isCollecting() {
        return collected.stream().anyMatch(Objects::nonNull);
    }

    /** Takes a column's values for the next {@code count} candidates. */
    public void append(int column, S values, int from, int count) {
        Collected target = collected.get(column);
        if (target == null || target.tooLarge) {
            return;
        }
        long size;
        try {
            target.append(values, from, from + count);
            size = target.sizeBytes();
        } catch (RuntimeException e) {
            // The query may never look at this value, so it must not fail for it.
            LOG.warn("Cannot cache the values of a column", e);
            size = cache.maxColumnBytes() + 1;
        }
        boolean fits = cache.charge(size - target.chargedBytes);
        target.chargedBytes = size;
        if (size > cache.maxColumnBytes()) {
            target.tooLarge = true;
            target.release();
        } else if (!fits) {
            // Other scans are collecting too. A later run tries again.
            target.release();
            collected.set(column, null);
        }
    }

    /** Publishes each column that got a value for every one of the candidates that {@code rows} names. */
    public void publish(Fingerprint rows, int candidateCount, long nanosSaved) {
        long totalBytes = collected.stream()
                .mapToLong(column -> column == null ? 0 : column.chargedBytes)
                .sum();
        double nanosPerByte = RowCache.nanosPerByte(nanosSaved, totalBytes);
        for (Collected column : collected) {
            if (column == null || candidateCount == 0) {
                continue;
            }
            if (column.tooLarge || nanosPerByte < MIN_NANOS_SAVED_PER_BYTE) {
                cache.put(rows, column.column, CachedColumn.refused(), tiers, RowCache.nanosPerByte(nanosSaved, 0));
            } else if (column.rowCount == candidateCount) {
                cache.put(rows, column.column, column.build(), tiers, nanosPerByte);
            }
        }
        close();
    }

    @Override
    public void close() {
        for (Collected column : collected) {
            if (column != null) {
                column.release();
            }
        }
        Collections.fill(collected, null);
    }

    private final class Collected {
        final ScanColumn<S, C> column;
        final List<C> chunks = new ArrayList<>();
        ColumnFormat.@Nullable Builder<S, C> open;
        int rowCount;
        long chunkBytes;
        long chargedBytes;
        boolean tooLarge;

        Collected(ScanColumn<S, C> column) {
            this.column = column;
        }

        void append(S values, int start, int end) {
            for (int from = start; from < end; ) {
                if (open == null) {
                    open = column.format()
                            .newBuilder(
                                    chunks.isEmpty()
                                            ? Math.min(end - start, CachedColumn.CHUNK_ROWS)
                                            : CachedColumn.CHUNK_ROWS);
                }
                int taken = Math.min(end - from, CachedColumn.CHUNK_ROWS - rowCount % CachedColumn.CHUNK_ROWS);
                open.append(values, from, taken);
                from += taken;
                rowCount += taken;
                if (rowCount % CachedColumn.CHUNK_ROWS == 0) {
                    seal();
                }
            }
        }

        long sizeBytes() {
            return chunkBytes + (open == null ? 0 : open.sizeBytes());
        }

        CachedColumn<C> build() {
            seal();
            return new CachedColumn<>(List.copyOf(chunks), chunkBytes);
        }

        void release() {
            cache.charge(-chargedBytes);
            chargedBytes = 0;
            chunks.clear();
            open = null;
        }

        private void seal() {
            if (open != null) {
                C chunk = open.build();
                chunks.add(chunk);
                chunkBytes += column.format().sizeBytes(chunk);
                open = null;
            }
        }
    }
}
