package io.lakecache.fetch;

import io.lakecache.block.Source;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.stream.Collectors;

/** The streams of some columns of an ORC file. Its footers are compressed, so the engine's own library decodes them. */
public record OrcLayout(List<WantedColumn> columns, ReadPattern pattern, Decoder decoder) implements FileLayout {
    /** The attribute in which Iceberg keeps a column's field id. */
    private static final String FIELD_ID = "iceberg.id";

    /** Reads a file's footer. */
    public interface Decoder {
        Footer read(Source file, long length) throws IOException;
    }

    /** Reads the list of a stripe's streams, which lie in that order from the stripe's start. */
    public interface StreamDecoder {
        List<Run> read(byte[] stripeFooter) throws IOException;
    }

    /** {@code types} has each top-level column under its type's number. Its nested types have the numbers that follow. */
    public record Footer(NavigableMap<Integer, WantedColumn> types, List<Stripe> stripes, StreamDecoder streams) {}

    /** {@code bodyLength} covers the index and the data. */
    public record Stripe(long offset, long bodyLength, long footerLength) {}

    /** One stream. */
    public record Run(int type, long length) {}

    public static WantedColumn column(String name, Map<String, String> attributes) {
        String id = attributes.get(FIELD_ID);
        return new WantedColumn(name, id == null ? null : Integer.valueOf(id));
    }

    @Override
    public List<Span> spans(Source file, long length, Span range) throws IOException {
        Footer footer = decoder.read(file, length);
        List<Integer> numbers = List.copyOf(footer.types().keySet());
        Set<Integer> wanted = WantedColumn.select(
                        columns, List.copyOf(footer.types().values()))
                .stream()
                .mapToObj(numbers::get)
                .collect(Collectors.toSet());
        List<Span> spans = new ArrayList<>();
        for (Stripe stripe : footer.stripes()) {
            if (!range.contains(stripe.offset())) {
                continue;
            }
            if (wanted.size() == numbers.size() || stripe.bodyLength() <= pattern.smallBytes()) {
                spans.add(Span.of(stripe.offset(), stripe.bodyLength() + stripe.footerLength()));
                continue;
            }
            long position = stripe.offset();
            for (Run stream : footer.streams()
                    .read(FileLayout.readFooter(file, position + stripe.bodyLength(), stripe.footerLength()))) {
                Integer column = footer.types().floorKey(stream.type());
                if (column == null || wanted.contains(column)) {
                    spans.add(Span.of(position, stream.length()));
                }
                position += stream.length();
            }
        }
        return pattern.withTail(spans, length);
    }
}
