package io.lakecache.filter;

import io.lakecache.key.Fingerprint;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A {@link FilterPlan} as the keys of cache entries.
 *
 * @param target the filter to learn, if any
 */
public record FilterIds(@Nullable Fingerprint target, boolean whole, List<Cover> covers) implements Serializable {
    /** Filters whose candidates together hold every row that the scan wants. */
    public record Cover(List<Fingerprint> filters, boolean holdsTarget) implements Serializable {}

    public boolean isEmpty() {
        return target == null && covers.isEmpty();
    }

    /** Equal for scans that consult the same entries. */
    public Fingerprint id() {
        Fingerprint.Builder id = Fingerprint.of("filter ids")
                .addUnordered(Optional.ofNullable(target).stream().toList());
        covers.forEach(cover -> id.addUnordered(cover.filters()));
        return id.build();
    }
}
