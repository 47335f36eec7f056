package io.lakecache.placement;

import io.lakecache.key.Fingerprint;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Gives each part of a file one owner among the nodes, by rendezvous hashing: a node that joins or leaves moves only
 * its own share.
 */
public final class Placement<N> {
    private final List<N> nodes;
    private final long[] nodeHashes;

    /** A node keeps its share for as long as its name stays the same. */
    public Placement(Collection<N> nodes, Function<N, String> name) {
        this.nodes = List.copyOf(nodes);
        this.nodeHashes =
                this.nodes.stream().mapToLong(node -> hash(name.apply(node))).toArray();
    }

    /** Empty if there are no nodes. */
    public Optional<N> owner(String key) {
        if (nodes.size() < 2) {
            return nodes.stream().findFirst();
        }
        long keyHash = hash(key);
        int best = 0;
        long bestScore = Long.MIN_VALUE;
        for (int node = 0; node < nodeHashes.length; node++) {
            // The first output of this generator is a well-mixed function of its seed.
            long score = new SplittableRandom(keyHash ^ nodeHashes[node]).nextLong();
            if (score > bestScore) {
                best = node;
                bestScore = score;
            }
        }
        return Optional.of(nodes.get(best));
    }

    private static long hash(String text) {
        return Fingerprint.of("placement").add(text).build().high();
    }
}
