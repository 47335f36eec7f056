package io.lakecache.spark.plan;

import io.lakecache.block.Source;
import io.lakecache.fetch.FileLayout;
import io.lakecache.fetch.OrcLayout;
import io.lakecache.fetch.ParquetLayout;
import io.lakecache.fetch.ReadPattern;
import io.lakecache.fetch.WantedColumn;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.orc.CompressionCodec;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcProto;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;

/** How Spark's readers, and Iceberg's, lay hands on a file. */
public enum SliceFormat {
    PARQUET,
    ORC,
    SEQUENTIAL;

    private static final ReadPattern PATTERN = new ReadPattern(true, 0, 0);

    public FileLayout layout(List<WantedColumn> columns) {
        return switch (this) {
            case PARQUET -> new ParquetLayout(columns, PATTERN);
            case ORC -> new OrcLayout(columns, PATTERN, SliceFormat::readOrcFooter);
            case SEQUENTIAL -> FileLayout.SEQUENTIAL;
        };
    }

    private interface Message<T> {
        T parse(InputStream in) throws IOException;
    }

    private static OrcLayout.Footer readOrcFooter(Source file, long length) throws IOException {
        int scriptLength = FileLayout.readFooter(file, length - 1, 1)[0] & 0xFF;
        long scriptStart = length - 1 - scriptLength;
        OrcProto.PostScript script =
                OrcProto.PostScript.parseFrom(FileLayout.readFooter(file, scriptStart, scriptLength));
        long footerStart = scriptStart - script.getFooterLength();
        // The stripes' statistics, which the readers take too.
        FileLayout.readFooter(file, footerStart - script.getMetadataLength(), script.getMetadataLength());
        OrcProto.Footer footer = decode(
                script, FileLayout.readFooter(file, footerStart, script.getFooterLength()), OrcProto.Footer::parseFrom);
        NavigableMap<Integer, WantedColumn> types = new TreeMap<>();
        OrcProto.Type root = footer.getTypes(0);
        for (int column = 0; column < root.getSubtypesCount(); column++) {
            types.put(
                    root.getSubtypes(column),
                    OrcLayout.column(
                            root.getFieldNames(column),
                            footer.getTypes(root.getSubtypes(column)).getAttributesList().stream()
                                    .collect(Collectors.toMap(
                                            OrcProto.StringPair::getKey, OrcProto.StringPair::getValue))));
        }
        return new OrcLayout.Footer(
                types,
                footer.getStripesList().stream()
                        .map(stripe -> new OrcLayout.Stripe(
                                stripe.getOffset(),
                                stripe.getIndexLength() + stripe.getDataLength(),
                                stripe.getFooterLength()))
                        .toList(),
                bytes -> decode(script, bytes, OrcProto.StripeFooter::parseFrom).getStreamsList().stream()
                        .map(stream -> new OrcLayout.Run(stream.getColumn(), stream.getLength()))
                        .toList());
    }

    private static <T> T decode(OrcProto.PostScript script, byte[] bytes, Message<T> message) throws IOException {
        CompressionKind kind = CompressionKind.valueOf(script.getCompression().name());
        CompressionCodec codec = OrcCodecPool.getCodec(kind);
        try (InputStream in = InStream.create(
                "footer",
                new BufferChunk(ByteBuffer.wrap(bytes), 0),
                0,
                bytes.length,
                InStream.options().withCodec(codec).withBufferSize((int) script.getCompressionBlockSize()))) {
            return message.parse(in);
        } finally {
            OrcCodecPool.returnCodec(kind, codec);
        }
    }
}
