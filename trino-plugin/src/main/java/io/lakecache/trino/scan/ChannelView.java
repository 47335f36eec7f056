package io.lakecache.trino.scan;

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import java.util.function.ObjLongConsumer;

/** Some channels of a page, still loaded lazily. */
class ChannelView implements SourcePage {
    private final SourcePage page;
    private final int[] channels;

    ChannelView(SourcePage page, int[] channels) {
        this.page = page;
        this.channels = channels;
    }

    @Override
    public int getPositionCount() {
        return page.getPositionCount();
    }

    @Override
    public long getSizeInBytes() {
        return page.getSizeInBytes();
    }

    @Override
    public long getRetainedSizeInBytes() {
        return page.getRetainedSizeInBytes();
    }

    @Override
    public void retainedBytesForEachPart(ObjLongConsumer<Object> consumer) {
        page.retainedBytesForEachPart(consumer);
    }

    @Override
    public int getChannelCount() {
        return channels.length;
    }

    @Override
    public Block getBlock(int channel) {
        return page.getBlock(channels[channel]);
    }

    @Override
    public Page getPage() {
        return page.getColumns(channels);
    }

    @Override
    public void selectPositions(int[] positions, int offset, int size) {
        page.selectPositions(positions, offset, size);
    }
}
