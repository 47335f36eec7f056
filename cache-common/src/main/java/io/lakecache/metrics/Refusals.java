package io.lakecache.metrics;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest reasons for which a coordinator or driver has left filters and results uncached. None holds a literal. */
public final class Refusals {
    public static final String DENIED = "a cache rule denies the table";
    public static final String KIND_OF_SCAN = "the scan feeds a rewrite, or is of a kind of table that is not cached";
    public static final String CONDITION =
            "a condition is not deterministic, calls a user's function, or reads a metadata column";

    private static final int MAX_REASONS = 1_000;

    /** Guava's, because it keeps the latest entries rather than the most frequent. */
    private final Cache<Refusal, Row> latest =
            CacheBuilder.newBuilder().maximumSize(MAX_REASONS).build();

    private record Refusal(String layer, @Nullable String tables, String reason) {}

    /** An error's message may hold literals. */
    public static String failure(Throwable error) {
        return "its key could not be made (" + error.getClass().getSimpleName() + ")";
    }

    /** A reason completes "not cached, because". */
    public void ofFilter(String table, String reason, @Nullable String query) {
        note(new Refusal("predicateCache", table, reason), query);
    }

    /** {@code tables} is empty if they are not known. */
    public void ofResult(List<String> tables, String reason, @Nullable String query) {
        note(new Refusal("resultCache", tables.isEmpty() ? null : String.join(", ", tables), reason), query);
    }

    /** Of the shape {@link Shape#CACHE_REFUSALS}. */
    public List<Row> rows() {
        return List.copyOf(latest.asMap().values());
    }

    private void note(Refusal refusal, @Nullable String query) {
        latest.put(refusal, Row.of(refusal.layer(), refusal.tables(), refusal.reason(), query, Instant.now()));
    }
}
