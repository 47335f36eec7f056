package io.lakecache.trino.scan;

import io.airlift.slice.Slices;
import io.lakecache.rows.ColumnFormat;
import io.lakecache.trino.engine.Blocks;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.type.Type;
import java.nio.ByteBuffer;

/** Cached values as Trino's own blocks, which a hit hands to the engine without a copy. */
record BlockFormat(Type type, BlockEncodingSerde serde) implements ColumnFormat<Block, Block> {
    @Override
    public Builder<Block, Block> newBuilder(int expectedRows) {
        BlockBuilder builder = type.createBlockBuilder(null, expectedRows);
        return new Builder<>() {
            @Override
            public void append(Block values, int from, int count) {
                Blocks.append(builder, values, from, count);
            }

            @Override
            public long sizeBytes() {
                return builder.getRetainedSizeInBytes();
            }

            @Override
            public Block build() {
                // The copy sheds the builder's spare capacity.
                return builder.build().copyRegion(0, builder.getPositionCount());
            }
        };
    }

    @Override
    public Block values(Block chunk) {
        return chunk;
    }

    @Override
    public long sizeBytes(Block chunk) {
        return chunk.getRetainedSizeInBytes();
    }

    @Override
    public byte[] encode(Block chunk) {
        return Blocks.encode(serde, chunk);
    }

    @Override
    public Block decode(ByteBuffer encoded) {
        // A block may keep the bytes that it was read from, so it gets its own.
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        return serde.readBlock(Slices.wrappedBuffer(bytes).getInput());
    }
}
