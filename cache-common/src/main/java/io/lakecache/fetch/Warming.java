package io.lakecache.fetch;

import io.lakecache.store.Hold;
import java.io.Serializable;

/**
 * One warm-up, as the nodes are told of it.
 *
 * @param parallelism the most requests that each node makes at once
 * @param fetchColumns false if it only learns a filter
 * @param maxLearnBytes the most that each node reads to learn, counted in the length of the ranges
 */
public record Warming(String id, Hold hold, int parallelism, boolean fetchColumns, long maxLearnBytes)
        implements Serializable {
    public static final int DEFAULT_PARALLELISM = 16;
}
