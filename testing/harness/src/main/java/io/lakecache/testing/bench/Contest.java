package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Dialect;
import java.util.List;
import java.util.Optional;

/** One lineitem table, read by an engine with Lakecache and by its peer. */
interface Contest extends AutoCloseable {
    /** Who runs a query. */
    enum Side {
        PEER,
        /** The peer, on the table at a hundredth of scale 1. */
        TINY_TABLE,
        LAKECACHE,
        BLOCK_CACHE_ONLY
    }

    String name();

    Dialect dialect();

    /** How the engine's own means of speeding up these queries does, if it has one. */
    default Optional<String> describeAlternative(List<String> queries) {
        return Optional.empty();
    }

    /** Runs a query in which {@code $table} stands for the table. */
    Sandbox.Measurement run(Side side, String query);

    /** Runs the engines' planning and scheduling code often enough to have it compiled. */
    void warmUpEngines();

    /** As a writer without Lakecache, appends 1% more rows and deletes a few from every file. */
    void change();

    /** Empties Lakecache's caches. */
    void clear();

    /** The value of one of Lakecache's statistics, summed over the nodes. */
    long statistic(String name);

    /** Undoes {@link #change}. */
    @Override
    void close();
}
