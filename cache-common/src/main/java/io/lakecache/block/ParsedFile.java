package io.lakecache.block;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What has been parsed from one version of a file, for a reader that has been allowed to open it. */
public final class ParsedFile {
    private static final ThreadLocal<@Nullable Watch> WATCH = new ThreadLocal<>();

    private final BlockCache cache;
    private final Fingerprint file;
    private final Counters counters;

    record Contents(Object value, long bytes) {}

    /** {@code parsed} is null unless the stream reads through a block cache. */
    public record Opened<S>(S stream, @Nullable ParsedFile parsed) {}

    private static final class Watch {
        @Nullable
        ParsedFile seen;
    }

    private ParsedFile(BlockCache cache, Fingerprint file, Counters counters) {
        this.cache = cache;
        this.file = file;
        this.counters = counters;
    }

    /** The engines wrap our streams in layers of their own, so only the act of opening one shows whose it is. */
    public static <S> Opened<S> open(Supplier<S> opener) {
        Watch watch = new Watch();
        WATCH.set(watch);
        try {
            S stream = opener.get();
            return new Opened<>(stream, watch.seen);
        } finally {
            WATCH.remove();
        }
    }

    static void noteOpening(BlockCache cache, Fingerprint file, Counters counters) {
        Watch watch = WATCH.get();
        if (watch != null && cache.parsedLimit.bytes() > 0) {
            watch.seen = new ParsedFile(cache, file, counters);
        }
    }

    /** {@code form} tells apart the ways in which the file is parsed. */
    public <T> @Nullable T find(String form, Class<T> type) {
        Contents contents = cache.parsed.find(key(form));
        counters.increment(contents == null ? Counter.METADATA_MISSES : Counter.METADATA_HITS);
        return contents == null ? null : type.cast(contents.value());
    }

    /** Many readers may be parsing at once, so each gets a share of the budget. */
    public boolean fits(long bytes) {
        return bytes <= cache.parsedLimit.bytes() / 4;
    }

    /** The value must never change. */
    public void put(String form, Object value, long bytes) {
        cache.parsed.put(key(form), new Contents(value, bytes));
    }

    private Fingerprint key(String form) {
        return Fingerprint.of("parsed").add(file).add(form).buildBeside(file);
    }
}
