package io.lakecache.fetch;

import io.lakecache.block.CachedFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A range of a file to warm. */
public record Extent(Opener opener, long start, long length, FileLayout layout) {
    /** Opens the file as the engine's reader would, with the same credentials. */
    public interface Opener {
        Opened open() throws IOException;
    }

    /** {@code file} is null if the block cache does not take it. Its source must allow concurrent reads. */
    public record Opened(@Nullable CachedFile file, Closeable stream) {
        public static Opened of(Optional<CachedFile> file) {
            return new Opened(file.orElse(null), () -> {});
        }
    }

    /** For a delete file. */
    public static Extent whole(Opener opener, long length) {
        return new Extent(opener, 0, length, FileLayout.SEQUENTIAL);
    }
}
