package io.lakecache.warmup;

import io.lakecache.fetch.Warming;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A filter that keeps being asked for, in a form that its engine can run again.
 *
 * @param version the table's, as the query saw it; null if that is not known
 * @param replay learns the filter on whatever the table holds now, in a session of the owner
 */
public record HotFilter(Owner owner, @Nullable String version, BiConsumer<WarmupSession, Warming> replay) {
    /** A filter whose text is longer is not kept for replay. */
    public static final int MAX_CHARACTERS = 32 << 10;
}
