package io.lakecache.trino.engine;

import io.airlift.slice.DynamicSliceOutput;
import io.lakecache.key.Fingerprint;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.TypeUtils;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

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

    public static void append(BlockBuilder builder, Block values, int from, int count) {
        switch (values) {
            case ValueBlock plain -> builder.appendRange(plain, from, count);
            case RunLengthEncodedBlock repeated -> builder.appendRepeated(repeated.getValue(), 0, count);
            case DictionaryBlock ids ->
                builder.appendPositions(ids.getDictionary(), ids.getRawIds(), ids.getRawIdsOffset() + from, count);
        }
    }

    public static Fingerprint id(BlockEncodingSerde serde, Domain domain) {
        Fingerprint.Builder id = Fingerprint.of("domain").add(domain.isNullAllowed());
        Consumer<Optional<Object>> bound =
                value -> id.add(value.map(known -> encode(serde, TypeUtils.writeNativeValue(domain.getType(), known)))
                        .orElse(new byte[0]));
        domain.getValues()
                .getValuesProcessor()
                .consume(
                        ranges -> ranges.getOrderedRanges().forEach(range -> {
                            id.add(range.isLowInclusive()).add(range.isHighInclusive());
                            bound.accept(range.getLowValue());
                            bound.accept(range.getHighValue());
                        }),
                        values -> {
                            id.add(values.isInclusive());
                            values.getValues().forEach(value -> bound.accept(Optional.of(value)));
                        },
                        values -> id.add(values.isAll()));
        return id.build();
    }

    public static byte[] encode(BlockEncodingSerde serde, Block block) {
        DynamicSliceOutput output = new DynamicSliceOutput(Math.toIntExact(serde.estimatedWriteSize(block)));
        serde.writeBlock(output, block);
        return output.slice().getBytes();
    }
}
