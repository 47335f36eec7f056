package io.lakecache.trino.scan;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.SourcePage;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds a last channel that numbers the rows as they come, for a reader that has no offsets. */
public final class CountingPageSource extends ForwardingPageSource {
    private final int[] channels;
    private long rows;

    /** The reader may have further channels, which are never loaded. */
    public CountingPageSource(ConnectorPageSource reader, int channelCount) {
        super(reader);
        this.channels = IntStream.range(0, channelCount).toArray();
    }

    @Override
    public @Nullable SourcePage getNextSourcePage() {
        SourcePage page = reader.getNextSourcePage();
        if (page == null) {
            return null;
        }
        long[] offsets = new long[page.getPositionCount()];
        for (int position = 0; position < offsets.length; position++) {
            offsets[position] = rows++;
        }
        return new Numbered(page, channels, offsets);
    }

    private static final class Numbered extends ChannelView {
        private long[] offsets;

        Numbered(SourcePage page, int[] channels, long[] offsets) {
            super(page, channels);
            this.offsets = offsets;
        }

        @Override
        public int getChannelCount() {
            return super.getChannelCount() + 1;
        }

        @Override
        public Block getBlock(int channel) {
            return channel < super.getChannelCount()
                    ? super.getBlock(channel)
                    : new LongArrayBlock(offsets.length, Optional.empty(), offsets);
        }

        @Override
        public Page getPage() {
            return getColumns(IntStream.range(0, getChannelCount()).toArray());
        }

        @Override
        public void selectPositions(int[] positions, int offset, int size) {
            long[] all = offsets;
            offsets = Arrays.stream(positions, offset, offset + size)
                    .mapToLong(position -> all[position])
                    .toArray();
            super.selectPositions(positions, offset, size);
        }
    }
}
