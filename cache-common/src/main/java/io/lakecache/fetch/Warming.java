package io.lakecache.fetch;

import io.lakecache.config.KeyIndex;
import io.lakecache.store.Hold;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One warm-up, as the nodes are told of it.
 *
 * @param parallelism the most requests that each node makes at once
 * @param maxLearnBytes the most that each node reads to learn, counted in the length of the ranges
 * @param index null unless it builds this index, and does nothing else
 */
public record Warming(
        String id,
        Hold hold,
        int parallelism,
        Pages pages,
        long maxLearnBytes,
        @Nullable KeyIndex index) implements Serializable {
    public static final int DEFAULT_PARALLELISM = 16;

    /** What it does about the pages of the files. */
    public enum Pages {
        FETCH,
        /** Reports those that are cached, and changes nothing. */
        COUNT,
        /** It only learns a filter, or builds an index. */
        IGNORE
    }

    public boolean needsBlockCache() {
        return index == null && pages != Pages.COUNT;
    }
}
