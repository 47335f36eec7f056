package io.lakecache.trino.engine;

import io.airlift.slice.DynamicSliceOutput;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.connector.SourcePage;
import java.util.Arrays;

/** Chores on blocks. */
public final class Blocks {
    private Blocks() {}

    /**
     * Copies the rows selected from a page. A selection is a dictionary over the whole page, and the engine would
     * evaluate its filter on the whole dictionary.
     */
    public static Page copySelected(SourcePage page, int channelCount) {
        Block[] blocks = new Block[channelCount];
        Arrays.setAll(
                blocks,
                channel -> page.getBlock(channel) instanceof DictionaryBlock selection
                        ? selection
                                .getDictionary()
                                .copyPositions(
                                        selection.getRawIds(),
                                        selection.getRawIdsOffset(),
                                        selection.getPositionCount())
                        : page.getBlock(channel));
        return new Page(page.getPositionCount(), blocks);
    }

    public static byte[] encode(BlockEncodingSerde serde, Block block) {
        DynamicSliceOutput output = new DynamicSliceOutput(Math.toIntExact(serde.estimatedWriteSize(block)));
        serde.writeBlock(output, block);
        return output.slice().getBytes();
    }
}
