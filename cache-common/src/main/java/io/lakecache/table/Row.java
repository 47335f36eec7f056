package io.lakecache.table;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of a {@link Shape}. */
public record Row(List<@Nullable Object> values) {
    public static Row of(@Nullable Object... values) {
        return new Row(Arrays.asList(values));
    }

    /** Of the shape {@link Shape#CACHE_STATISTICS}. */
    public static List<Row> ofStatistics(String node, Map<String, Long> values) {
        return values.entrySet().stream()
                .map(value -> of(node, value.getKey(), value.getValue()))
                .toList();
    }
}
