package io.lakecache.index;

import static java.util.Objects.requireNonNull;

import io.lakecache.block.Source;
import io.lakecache.fetch.ParquetLayout;
import io.lakecache.fetch.Span;
import io.lakecache.scan.ScanRange;
import java.io.IOException;
import java.util.Optional;
import org.apache.parquet.format.RowGroup;

/** Consecutive rows of a file. */
public record RowSpan(int first, int count) {
    long end() {
        return (long) first + count;
    }

    /** The rows of a range of a Parquet file. Empty if it cuts a row group, which readers then assign in different ways. */
    static Optional<RowSpan> ofParquet(Source file, ScanRange range) throws IOException {
        long before = 0;
        long inside = 0;
        for (RowGroup group :
                requireNonNull(ParquetLayout.footer(file, range.file().length()).getRow_groups())) {
            Span bytes = ParquetLayout.extent(group);
            if (bytes.end() <= range.start() && inside == 0) {
                before += group.getNum_rows();
            } else if (bytes.start() >= range.start() && bytes.end() <= range.start() + range.length()) {
                inside += group.getNum_rows();
            } else if (bytes.start() < range.start() + range.length()) {
                return Optional.empty();
            }
        }
        return Optional.of(new RowSpan(Math.toIntExact(before), Math.toIntExact(inside)));
    }
}
