package io.lakecache.trino.sql;

import static java.util.stream.Collectors.joining;

import io.lakecache.config.Layer;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Recurrence;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementParser;
import io.lakecache.sql.TablePattern;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.table.Shape;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes our statements as the calls and queries that Trino's grammar has for them. */
public final class NativeForms {
    private final String sessionCatalog;
    private final String endpointCatalog;

    private NativeForms(String sessionCatalog, String endpointCatalog) {
        this.sessionCatalog = sessionCatalog;
        this.endpointCatalog = endpointCatalog;
    }

    /** Empty if the statement is not ours. It goes to the catalog of the table that it names, or else to the session's. */
    public static Optional<String> of(String sql, String sessionCatalog, String endpointCatalog) {
        return StatementParser.parse(sql, Dialect.TRINO).map(new NativeForms(sessionCatalog, endpointCatalog)::write);
    }

    private String write(Statement statement) {
        return switch (statement) {
            case Statement.CacheSelect select ->
                "SELECT * FROM TABLE(%s(%s))"
                        .formatted(system(catalog(select.table()), "cache_select"), text(select.definition()));
            case Statement.Compact compact ->
                call(
                        catalog(compact.table()),
                        "compact_table",
                        name(compact.table()),
                        Long.toString(compact.score()),
                        map(compact.options()));
            case Statement.ShowHealth show ->
                "SELECT * FROM TABLE(%s(%s))"
                        .formatted(system(catalog(show.table()), "table_health"), name(show.table()));
            case Statement.SubmitTask task -> submit(task);
            case Statement.DropTask drop ->
                call(sessionCatalog, "drop_task", text(drop.name()), Boolean.toString(drop.ifExists()));
            case Statement.SetPreload set ->
                call(
                        sessionCatalog,
                        "set_preload_tables",
                        text(set.tables().stream().map(NativeForms::pattern).collect(joining(","))),
                        text(set.cluster()));
            case Statement.ShowPreload show ->
                select(show.shape())
                        + Stream.of(
                                        Optional.ofNullable(show.cluster()).map(name -> "vcluster = " + text(name)),
                                        Optional.ofNullable(show.where()).map("(%s\n)"::formatted))
                                .flatMap(Optional::stream)
                                .reduce("%s AND %s"::formatted)
                                .map(" WHERE "::concat)
                                .orElse("");
            case Statement.Clear clear -> clear(clear);
            case Statement.CreateRule rule ->
                call(
                        sessionCatalog,
                        "create_cache_rule",
                        text(pattern(rule.pattern())),
                        text(rule.allow() ? "ALLOW" : "DENY"));
            case Statement.DropRule rule -> call(sessionCatalog, "drop_cache_rule", text(pattern(rule.pattern())));
            case Statement.CreateIndex create ->
                call(
                        catalog(create.table()),
                        "create_key_index",
                        name(create.table()),
                        create.columns().isEmpty() ? "NULL" : array(create.columns()),
                        "MAP(ARRAY['persistent_index_type'], %s)"
                                .formatted(array(List.of(create.persistence().name()))),
                        Boolean.toString(create.ifNotExists()));
            case Statement.DropIndex drop ->
                call(catalog(drop.table()), "drop_key_index", name(drop.table()), Boolean.toString(drop.ifExists()));
            case Statement.Configure change ->
                call(endpointCatalog, "set_cache_setting", text(change.key()), text(change.value()));
            case Statement.Show show -> select(show.shape());
        };
    }

    private String submit(Statement.SubmitTask task) {
        Recurrence schedule = task.schedule();
        return call(
                catalog(task.job().table()),
                "submit_task",
                text(task.name()),
                text(task.job().definition()),
                text(schedule == null ? null : schedule.every() + " " + schedule.unit()),
                text(
                        schedule == null || schedule.start() == null
                                ? null
                                : schedule.start() + (schedule.zone() == null ? "" : " " + schedule.zone())),
                map(task.options()));
    }

    private String clear(Statement.Clear clear) {
        TableReference table = clear.table();
        String catalog =
                clear.layers().equals(Set.of(Layer.RESULT)) && table == null ? endpointCatalog : catalog(table);
        return call(
                catalog,
                "clear_cache",
                name(table),
                text(
                        clear.layers().size() == 1
                                ? clear.layers().iterator().next().name()
                                : null));
    }

    private String select(Shape table) {
        return "SELECT * FROM " + system(sessionCatalog, table.tableName());
    }

    private String catalog(@Nullable TableReference table) {
        return table != null && table.parts().size() == 3 ? table.parts().getFirst() : sessionCatalog;
    }

    private static String call(String catalog, String procedure, String... arguments) {
        return "CALL %s(%s)".formatted(system(catalog, procedure), String.join(", ", arguments));
    }

    private static String system(String catalog, String name) {
        return Dialect.TRINO.quote(List.of(catalog, "system", name));
    }

    private static String name(@Nullable TableReference table) {
        return text(table == null ? null : Dialect.TRINO.quote(table.parts()));
    }

    private static String pattern(TablePattern pattern) {
        return Dialect.TRINO.quote(pattern.parts());
    }

    private static String map(WarmupOptions options) {
        Map<String, String> values = options.values();
        return values.isEmpty() ? "NULL" : "MAP(%s, %s)".formatted(array(values.keySet()), array(values.values()));
    }

    private static String array(Collection<String> items) {
        return items.stream().map(NativeForms::text).collect(joining(", ", "ARRAY[", "]"));
    }

    /** A string literal, or NULL. */
    private static String text(@Nullable String value) {
        return value == null ? "NULL" : Dialect.TRINO.literal(value);
    }
}
