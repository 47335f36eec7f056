package io.lakecache.warmup;

import io.lakecache.config.Clearing;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.TableReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;

/** An engine at work for one user. An interrupt cancels whatever it runs. */
public interface WarmupSession {
    Owner owner();

    /** The full name, by the session's catalog and schema. The table need not exist. */
    List<String> qualify(TableReference table);

    /** The names of the schemas in a catalog or namespace. */
    List<String> schemas(List<String> parent);

    List<String> tables(List<String> schema);

    /** Changes with every commit. Empty if there is no such table. */
    Optional<String> version(List<String> table);

    /** Throws what the SELECT would, without reading data. */
    void validate(CacheSelect select);

    /** {@code progress} is told percentages. */
    WarmupReport warm(CacheSelect select, Warming warming, IntConsumer progress);

    /** The {@link io.lakecache.key.Folders} of a table's location and of its files. */
    Set<Integer> folders(List<String> table);

    /** Clears every node, and returns the bytes that each has freed. */
    Map<String, Long> clear(Clearing clearing);
}
