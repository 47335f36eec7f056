package io.lakecache.fetch;

import io.lakecache.block.Source;
import java.io.IOException;
import java.util.List;

/** Finds the bytes that an engine's reader takes from a range of a file. */
public interface FileLayout {
    /** A reader of lines goes on past its range, to the end of a line and of its buffer. */
    int LINE_OVERRUN_BYTES = 1 << 20;

    /** For text, and whatever else is read from end to end. */
    FileLayout SEQUENTIAL = (file, length, range) -> List.of(new Span(range.start(), range.end() + LINE_OVERRUN_BYTES));

    /** Whatever is read from {@code file} to find out is warmed too. The spans may overlap, or pass the end of the file. */
    List<Span> spans(Source file, long length, Span range) throws IOException;

    /** Reads a footer, whose size comes from the file and so cannot be trusted. */
    static byte[] readFooter(Source file, long position, long length) throws IOException {
        if (position < 0 || length < 0 || length > 128 << 20) {
            throw new IOException("A footer of %s bytes at %s".formatted(length, position));
        }
        byte[] bytes = new byte[(int) length];
        file.readFully(position, bytes, 0, bytes.length);
        return bytes;
    }
}
