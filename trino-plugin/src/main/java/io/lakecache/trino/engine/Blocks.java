package io.lakecache.trino.engine;

import io.airlift.slice.DynamicSliceOutput;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncodingSerde;

/** Blocks as bytes. */
public final class Blocks {
    private Blocks() {}

    public static byte[] encode(BlockEncodingSerde serde, Block block) {
        DynamicSliceOutput output = new DynamicSliceOutput(Math.toIntExact(serde.estimatedWriteSize(block)));
        serde.writeBlock(output, block);
        return output.slice().getBytes();
    }
}
