package io.lakecache.trino.files;

import io.airlift.slice.Slices;
import io.airlift.units.DataSize;
import io.lakecache.block.Source;
import io.lakecache.fetch.OrcLayout;
import io.lakecache.fetch.WantedColumn;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.orc.AbstractOrcDataSource;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcDecompressor;
import io.trino.orc.OrcReader;
import io.trino.orc.OrcReaderOptions;
import io.trino.orc.metadata.OrcMetadataReader;
import io.trino.orc.stream.OrcChunkLoader;
import io.trino.orc.stream.OrcInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneOffset;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Decodes ORC's footers with Trino's reader. */
public final class OrcFooters {
    private static final OrcDataSourceId ID = new OrcDataSourceId("warm-up");
    private static final OrcReaderOptions OPTIONS = new OrcReaderOptions().withTinyStripeThreshold(DataSize.ofBytes(0));

    private OrcFooters() {}

    public static OrcLayout.Footer read(Source file, long length) throws IOException {
        OrcReader reader = OrcReader.createOrcReader(
                        new AbstractOrcDataSource(ID, length, OPTIONS) {
                            @Override
                            protected void readInternal(long position, byte[] buffer, int offset, int count)
                                    throws IOException {
                                file.readFully(position, buffer, offset, count);
                            }
                        },
                        OPTIONS)
                .orElseThrow();
        NavigableMap<Integer, WantedColumn> types = new TreeMap<>();
        reader.getRootColumn()
                .getNestedColumns()
                .forEach(column -> types.put(
                        column.getColumnId().getId(),
                        OrcLayout.column(column.getColumnName(), column.getAttributes())));
        return new OrcLayout.Footer(
                types,
                reader.getFooter().getStripes().stream()
                        .map(stripe -> new OrcLayout.Stripe(
                                stripe.getOffset(),
                                stripe.getIndexLength() + stripe.getDataLength(),
                                stripe.getFooterLength()))
                        .toList(),
                bytes -> streams(reader, bytes));
    }

    private static List<OrcLayout.Run> streams(OrcReader reader, byte[] stripeFooter) throws IOException {
        try (InputStream in = new OrcInputStream(OrcChunkLoader.create(
                ID,
                Slices.wrappedBuffer(stripeFooter),
                OrcDecompressor.createOrcDecompressor(ID, reader.getCompressionKind(), reader.getBufferSize()),
                AggregatedMemoryContext.newSimpleAggregatedMemoryContext()))) {
            return new OrcMetadataReader(OPTIONS)
                    .readStripeFooter(reader.getFooter().getTypes(), in, ZoneOffset.UTC).getStreams().stream()
                            .map(stream ->
                                    new OrcLayout.Run(stream.getColumnId().getId(), stream.getLength()))
                            .toList();
        }
    }
}
