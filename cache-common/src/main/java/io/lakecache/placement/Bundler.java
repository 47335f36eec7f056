package io.lakecache.placement;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Puts the small ranges of one scan into bundles, each of which one task reads in turn. Scheduling a task takes longer than
 * serving a small range from the caches, whatever is known of it.
 *
 * <p>A node's bundles grow with the number of ranges that it has had, so the last of them stays a small part of its work,
 * even where every range has to be fetched.
 */
public final class Bundler<R> {
    private static final int RANGES_PER_CORE = 32;

    private final Function<R, Object> owner;
    private final ToDoubleFunction<R> weight;
    private final int rangesPerStep;
    private final Map<Object, Integer> given = new HashMap<>();

    /** {@code weight} is a range's share of a full task. */
    public Bundler(Function<R, Object> owner, ToDoubleFunction<R> weight, int coresPerNode) {
        this.owner = owner;
        this.weight = weight;
        this.rangesPerStep = RANGES_PER_CORE * coresPerNode;
    }

    /** Takes the scan's next ranges, and gives each of them back in exactly one bundle. */
    public synchronized List<List<R>> bundle(List<R> ranges) {
        List<List<R>> bundles = new ArrayList<>();
        Map<Object, List<R>> open = new HashMap<>();
        for (R range : ranges) {
            Object node = owner.apply(range);
            int maxSize = 1 + given.merge(node, 1, Integer::sum) / rangesPerStep;
            List<R> bundle = open.get(node);
            if (bundle == null
                    || bundle.size() >= maxSize
                    || bundle.stream().mapToDouble(weight).sum() + weight.applyAsDouble(range) > 1) {
                bundle = new ArrayList<>();
                bundles.add(bundle);
                open.put(node, bundle);
            }
            bundle.add(range);
        }
        return bundles;
    }
}
