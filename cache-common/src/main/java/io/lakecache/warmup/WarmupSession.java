package io.lakecache.warmup;

import io.lakecache.config.Clearing;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.health.PartitionHealth;
import io.lakecache.health.StoredFile;
import io.lakecache.key.Folders;
import io.lakecache.metrics.Counts;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** Takes only the files that are keys of {@code partitions}, and reports each under its value. */
    WarmupReport warmFiles(CacheSelect select, Warming warming, Map<String, String> partitions);

    List<StoredFile> storedFiles(List<String> table);

    /** Runs the engine's own compaction. Even with no partition, it throws for a table that has no atomic commits. */
    void compact(List<String> table, List<PartitionHealth> partitions, WarmupOptions options);

    /** For {@link #compact}. */
    static StatementException notCompactable(List<String> table) {
        return new StatementException(
                String.join(".", table)
                        + " cannot be compacted, since readers would see its files change. Only Iceberg and Delta Lake tables can");
    }

    /** The locations of a table and of its data files. */
    record TableFiles(String location, Set<String> files) {
        Set<Integer> folders() {
            return Stream.concat(
                            Stream.of(Folders.ofDirectory(location)),
                            files.stream().map(Folders::ofFile))
                    .collect(Collectors.toSet());
        }
    }

    TableFiles files(List<String> table);

    /** {@code supported} says whether a key can hold its type, and {@code identifier} whether the table names it as its own key. */
    record KeyColumn(String name, String type, boolean supported, boolean identifier) {}

    List<KeyColumn> keyColumns(List<String> table);

    /** Clears every node, and returns the bytes that each has freed. */
    Map<String, Long> clear(Clearing clearing);

    /** Has the other nodes adopt this one's budgets. */
    void spreadBudgets();

    /** Whether the user has the rights for a SELECT, on a table that still has those columns. */
    boolean mayRun(CacheSelect select);

    /** The counts of all nodes, by a filter's number in the log. */
    Map<Long, Counts> filterCounts();
}
