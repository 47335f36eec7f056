package io.lakecache.sql;

import static java.util.stream.Collectors.joining;

import io.lakecache.config.KeyIndex;
import io.lakecache.config.Layer;
import io.lakecache.table.Shape;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of Lakecache's statements, or an engine's native form of it. */
public sealed interface Statement {
    default Shape shape() {
        return Shape.NOTHING;
    }

    /** What a task can do. */
    sealed interface Job extends Statement {
        /** The statement's own text. */
        String definition();

        TableReference table();

        Job with(WarmupOptions more);
    }

    /**
     * Warms some columns of one table.
     *
     * @param query the SELECT, with each character at its place in the whole statement, so that an engine's errors point there
     */
    record CacheSelect(String definition, String query, TableReference table, WarmupOptions options) implements Job {
        /** For the warm-ups that Lakecache starts by itself. With no columns, it takes them all. */
        public static CacheSelect of(List<String> table, List<String> columns, Dialect dialect) {
            String list = columns.isEmpty()
                    ? "*"
                    : columns.stream()
                            .map(column -> dialect.quote(List.of(column)))
                            .collect(joining(", "));
            String query = "SELECT " + list + " FROM " + dialect.quote(table);
            return new CacheSelect(
                    "CACHE " + query, query, new TableReference(table, Position.NONE), WarmupOptions.NONE);
        }

        @Override
        public CacheSelect with(WarmupOptions more) {
            return new CacheSelect(definition, query, table, options.overriddenBy(more));
        }

        @Override
        public Shape shape() {
            return options.verbose() ? Shape.WARMUP_BY_NODE : Shape.WARMUP;
        }
    }

    /** Compacts the partitions whose health score is above {@code score}. */
    record Compact(String definition, TableReference table, long score, WarmupOptions options) implements Job {
        public static final long DEFAULT_SCORE = 10;

        @Override
        public Compact with(WarmupOptions more) {
            return new Compact(definition, table, score, options.overriddenBy(more));
        }

        @Override
        public Shape shape() {
            return Shape.COMPACTED;
        }
    }

    /** Scores a table's partitions. */
    record ShowHealth(TableReference table) implements Statement {
        @Override
        public Shape shape() {
            return Shape.TABLE_HEALTH;
        }
    }

    /** Without a schedule, the task runs once. */
    record SubmitTask(
            String name,
            Position position,
            WarmupOptions options,
            @Nullable Recurrence schedule,
            Job job) implements Statement {
        @Override
        public Shape shape() {
            return Shape.SUBMITTED;
        }
    }

    /** Also cancels the task's run. */
    record DropTask(String name, Position position, boolean ifExists) implements Statement {}

    /** {@code cluster} is null for this one. */
    record SetPreload(@Nullable String cluster, List<TablePattern> tables, Position position) implements Statement {}

    /** The engine applies {@code where} to the result. */
    record ShowPreload(
            @Nullable String cluster,
            Position position,
            boolean extended,
            @Nullable String where) implements Statement {
        @Override
        public Shape shape() {
            return extended ? Shape.PRELOAD_SUMMARY : Shape.PRELOAD_STATUS;
        }
    }

    /** {@code table} is null for all. */
    record Clear(Set<Layer> layers, @Nullable TableReference table) implements Statement {
        /** Takes a layer's name, or null for all the caches, of which a key index is none. */
        public static Set<Layer> layers(@Nullable String name) {
            return name == null
                    ? Set.copyOf(EnumSet.complementOf(EnumSet.of(Layer.INDEX)))
                    : Set.of(Stream.of(Layer.values())
                            .filter(layer -> layer.name().equalsIgnoreCase(name.strip()))
                            .findFirst()
                            .orElseThrow(() -> new StatementException(
                                    "Unknown layer '%s'. There are %s".formatted(name, List.of(Layer.values())))));
        }

        @Override
        public Shape shape() {
            return Shape.CLEARED;
        }
    }

    /** Replaces any rule for the same pattern. */
    record CreateRule(TablePattern pattern, boolean allow) implements Statement {}

    /** Only a rule that a statement has made can be dropped. */
    record DropRule(TablePattern pattern, Position position) implements Statement {}

    /** Without columns, the key is the table's identifier fields. */
    record CreateIndex(
            TableReference table, List<String> columns, KeyIndex.Persistence persistence, boolean ifNotExists)
            implements Statement {
        /** Takes the statement's PROPERTIES. */
        public static KeyIndex.Persistence persistence(Map<String, String> properties) {
            Map<String, String> given = new HashMap<>();
            properties.forEach((key, value) -> given.put(
                    key.strip().toLowerCase(Locale.ROOT), value.strip().toUpperCase(Locale.ROOT)));
            String enabled = given.remove("enable_persistent_index");
            String type = Objects.requireNonNullElse(
                    given.remove("persistent_index_type"), "FALSE".equals(enabled) ? "MEMORY" : "LOCAL");
            if (!given.isEmpty()) {
                throw new StatementException(
                        "Unknown property %s. There are persistent_index_type and enable_persistent_index"
                                .formatted(given.keySet()));
            }
            KeyIndex.Persistence persistence = Stream.of(KeyIndex.Persistence.values())
                    .filter(known -> known.name().equals(type))
                    .findFirst()
                    .orElseThrow(() -> new StatementException("Unknown persistent_index_type '%s'. There are %s"
                            .formatted(type, List.of(KeyIndex.Persistence.values()))));
            if (enabled != null && !enabled.equals(persistence == KeyIndex.Persistence.MEMORY ? "FALSE" : "TRUE")) {
                throw new StatementException(
                        "enable_persistent_index must be false for a MEMORY index, and true for any other");
            }
            return persistence;
        }
    }

    /** Also deletes its segments. */
    record DropIndex(TableReference table, boolean ifExists) implements Statement {}

    /** Changes a budget, or a setting of the result cache, until the coordinator or driver ends. */
    record Configure(String key, String value, Position position) implements Statement {}

    /** Reads one of the system tables. */
    record Show(Shape shape) implements Statement {}
}
