package io.lakecache.trino.scan;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Objects.requireNonNull;

import io.lakecache.filter.Value;
import io.lakecache.index.KeyHash;
import io.lakecache.index.SegmentBuilder;
import io.lakecache.trino.engine.Values;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads a range's keys into a segment, and gives the engine no rows. */
final class IndexingPageSource extends ForwardingPageSource {
    private final SegmentBuilder builder;
    private final List<Type> types;

    /** The engine may close us from another thread, after which the reader seems to have ended. So does one that has failed. */
    private volatile boolean broken;

    IndexingPageSource(DataRange range, ScanKey key, SegmentBuilder builder) {
        super(range.openReader(key.columns(), false));
        this.builder = builder;
        this.types = key.columns().stream().map(key.table()::type).toList();
    }

    @Override
    public boolean isFinished() {
        boolean finished = reader.isFinished();
        if (finished && !broken) {
            try {
                builder.finish();
            } catch (IOException e) {
                throw new TrinoException(
                        StandardErrorCode.GENERIC_INTERNAL_ERROR,
                        "Cannot store a segment of the key index: " + e.getMessage(),
                        e);
            }
        }
        return finished;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        try {
            SourcePage page = reader.getNextSourcePage();
            if (page != null && page.getPositionCount() > 0) {
                add(page);
            }
            return page == null ? null : RangeLayout.emptyPage();
        } catch (RuntimeException | Error e) {
            broken = true;
            throw e;
        }
    }

    private void add(SourcePage page) {
        long[] hashes = new long[page.getPositionCount()];
        Arrays.fill(hashes, KeyHash.START);
        BitSet nulls = new BitSet();
        for (int column = 0; column < types.size(); column++) {
            Type type = types.get(column);
            Function<Object, Value> encoder = requireNonNull(Values.encoder(type));
            Block values = page.getBlock(column);
            for (int row = 0; row < hashes.length; row++) {
                if (values.isNull(row)) {
                    nulls.set(row);
                } else {
                    hashes[row] = KeyHash.add(hashes[row], encoder.apply(TypeUtils.readNativeValue(type, values, row)));
                }
            }
        }
        Block offsets = page.getBlock(types.size());
        for (int row = 0; row < hashes.length; row++) {
            builder.add(BIGINT.getLong(offsets, row), hashes[row], nulls.get(row));
        }
    }

    @Override
    public void close() throws IOException {
        broken = true;
        reader.close();
    }
}
