package io.lakecache.sql;

import static java.util.stream.Collectors.joining;

import io.lakecache.config.Layer;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of Lakecache's statements, or an engine's native form of it. */
public sealed interface Statement {
    Shape shape();

    /**
     * Warms some columns of one table.
     *
     * @param definition the statement's own text
     * @param query the SELECT, with each character at its place in the whole statement, so that an engine's errors point there
     */
    record CacheSelect(String definition, String query, TableReference table, WarmupOptions options)
            implements Statement {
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

        public CacheSelect with(WarmupOptions more) {
            return new CacheSelect(definition, query, table, options.overriddenBy(more));
        }

        @Override
        public Shape shape() {
            return options.verbose() ? Shape.WARMUP_BY_NODE : Shape.WARMUP;
        }
    }

    /** Without a schedule, the task runs once. */
    record SubmitTask(
            String name,
            Position position,
            WarmupOptions options,
            @Nullable Recurrence schedule,
            CacheSelect select) implements Statement {
        @Override
        public Shape shape() {
            return Shape.SUBMITTED;
        }
    }

    /** Also cancels the task's run. */
    record DropTask(String name, Position position, boolean ifExists) implements Statement {
        @Override
        public Shape shape() {
            return Shape.NOTHING;
        }
    }

    /** {@code cluster} is null for this one. */
    record SetPreload(@Nullable String cluster, List<TablePattern> tables, Position position) implements Statement {
        @Override
        public Shape shape() {
            return Shape.NOTHING;
        }
    }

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
        /** Takes a layer's name, or null for all. */
        public static Set<Layer> layers(@Nullable String name) {
            return name == null
                    ? Set.of(Layer.values())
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
    record CreateRule(TablePattern pattern, boolean allow) implements Statement {
        @Override
        public Shape shape() {
            return Shape.NOTHING;
        }
    }

    /** Only a rule that a statement has made can be dropped. */
    record DropRule(TablePattern pattern, Position position) implements Statement {
        @Override
        public Shape shape() {
            return Shape.NOTHING;
        }
    }

    /** Changes a setting of the result cache for all sessions, until the process ends. */
    record Configure(String key, String value, Position position) implements Statement {
        @Override
        public Shape shape() {
            return Shape.NOTHING;
        }
    }

    /** Reads one of the system tables. */
    record Show(Shape shape) implements Statement {}
}
