package io.lakecache.table;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of a {@link Shape}. */
public record Row(List<@Nullable Object> values) {
    public static Row of(@Nullable Object... values) {
        return new Row(Arrays.asList(values));
    }
}
