package io.lakecache.testing.faults;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A running engine with Lakecache, and the stock engine over the same tables. */
interface Cluster extends AutoCloseable {
    /**
     * With workers, tasks that are lost are run again.
     *
     * @param settings by Trino's names, without the prefix
     */
    static Cluster start(Sandbox sandbox, Dialect dialect, int workers, Map<String, String> settings)
            throws IOException, InterruptedException {
        return dialect == Dialect.TRINO
                ? new TrinoUnderTest(sandbox, workers, settings)
                : new SparkUnderTest(sandbox, workers, settings, Map.of());
    }

    Dialect dialect();

    /** Takes Lakecache's statements too. Its tables are in the catalog {@code lake}. */
    SqlSession lake();

    SqlSession stock();

    String stockCatalog();

    /** Runs the statements with Lakecache, all at once. */
    List<Answer> together(List<String> statements);

    /** Kills a worker, the one that has lived longest, and returns when another has taken its place. */
    void killWorker() throws IOException, InterruptedException;

    /** Of the coordinator or driver. */
    long pid() throws IOException;

    /** Stops the engine with Lakecache, and starts it again. */
    void restart() throws IOException, InterruptedException;

    default String system(String table) {
        return (dialect() == Dialect.TRINO ? "lake" : "lakecache") + ".system." + table;
    }

    /** The sum over the nodes. */
    default long statistic(String name) {
        return Long.parseLong(lake().require(
                        "SELECT sum(value) FROM %s WHERE name = '%s'".formatted(system("cache_statistics"), name))
                .value());
    }

    @Override
    void close();
}
