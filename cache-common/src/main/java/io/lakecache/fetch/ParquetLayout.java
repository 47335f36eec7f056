package io.lakecache.fetch;

import static java.util.Objects.requireNonNull;

import io.lakecache.block.Source;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** The chunks, page indexes and Bloom filters of some columns of a Parquet file. */
public record ParquetLayout(List<WantedColumn> columns, ReadPattern pattern) implements FileLayout {
    private static final int TRAILER_BYTES = 8;

    /** Older writers do not record a filter's length. This is their default limit, and its header. */
    private static final int BLOOM_FILTER_BYTES = (1 << 20) + 64;

    @Override
    public List<Span> spans(Source file, long length, Span range) throws IOException {
        FileMetaData footer = footer(file, length);
        List<WantedColumn> inFile = topLevelColumns(requireNonNull(footer.getSchema()));
        Set<String> names = WantedColumn.select(columns, inFile).stream()
                .mapToObj(place -> inFile.get(place).name())
                .collect(Collectors.toSet());
        List<Span> spans = new ArrayList<>();
        for (RowGroup group : requireNonNull(footer.getRow_groups())) {
            Span bytes = extent(group);
            if (range.contains(pattern.byMidpoint() ? (bytes.start() + bytes.end()) / 2 : bytes.start())) {
                requireNonNull(group.getColumns()).stream()
                        .filter(chunk ->
                                names.contains(requireNonNull(metadata(chunk).getPath_in_schema())
                                        .get(0)))
                        .forEach(chunk -> addSpans(chunk, spans));
            }
        }
        return pattern.withTail(spans, length);
    }

    public static FileMetaData footer(Source file, long length) throws IOException {
        int footerLength = ByteBuffer.wrap(FileLayout.readFooter(file, length - TRAILER_BYTES, TRAILER_BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        return Util.readFileMetaData(new ByteArrayInputStream(
                FileLayout.readFooter(file, length - TRAILER_BYTES - footerLength, footerLength)));
    }

    public static Span extent(RowGroup group) {
        List<ColumnChunk> chunks = requireNonNull(group.getColumns());
        return Span.of(
                start(metadata(chunks.get(0))),
                chunks.stream()
                        .mapToLong(chunk -> metadata(chunk).getTotal_compressed_size())
                        .sum());
    }

    /** The schema is a tree in pre-order. */
    private static List<WantedColumn> topLevelColumns(List<SchemaElement> schema) {
        List<WantedColumn> columns = new ArrayList<>();
        long descendants = 0;
        for (SchemaElement element : schema.subList(1, schema.size())) {
            if (descendants == 0) {
                columns.add(new WantedColumn(
                        requireNonNull(element.getName()), element.isSetField_id() ? element.getField_id() : null));
            } else {
                descendants--;
            }
            descendants += element.getNum_children();
        }
        return columns;
    }

    private static void addSpans(ColumnChunk chunk, List<Span> spans) {
        ColumnMetaData column = metadata(chunk);
        spans.add(Span.of(start(column), column.getTotal_compressed_size()));
        if (chunk.isSetColumn_index_offset()) {
            spans.add(Span.of(chunk.getColumn_index_offset(), chunk.getColumn_index_length()));
        }
        if (chunk.isSetOffset_index_offset()) {
            spans.add(Span.of(chunk.getOffset_index_offset(), chunk.getOffset_index_length()));
        }
        if (column.isSetBloom_filter_offset()) {
            spans.add(Span.of(
                    column.getBloom_filter_offset(),
                    column.isSetBloom_filter_length() ? column.getBloom_filter_length() : BLOOM_FILTER_BYTES));
        }
    }

    private static ColumnMetaData metadata(ColumnChunk chunk) {
        return requireNonNull(chunk.getMeta_data(), "The column is encrypted");
    }

    private static long start(ColumnMetaData column) {
        long dictionary = column.getDictionary_page_offset();
        return dictionary > 0 ? Math.min(dictionary, column.getData_page_offset()) : column.getData_page_offset();
    }
}
