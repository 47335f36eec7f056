package io.lakecache.trino.warmup;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

import io.lakecache.sql.Dialect;
import io.lakecache.sql.Position;
import io.lakecache.sql.Recurrence;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.StatementParser;
import io.lakecache.sql.TablePattern;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that return nothing of note, as procedures. Each is a public method here, which Trino calls by handle. */
public final class Procedures {
    static final Type PROPERTIES_TYPE = new MapType(VARCHAR, VARCHAR, new TypeOperators());

    private final TrinoWarmups catalog;

    Procedures(TrinoWarmups catalog) {
        this.catalog = catalog;
    }

    Set<Procedure> all() {
        return Set.of(
                procedure(
                        "submit_task",
                        "submitTask",
                        text("NAME"),
                        text("QUERY"),
                        optional("EVERY", VARCHAR),
                        optional("START", VARCHAR),
                        optional("PROPERTIES", PROPERTIES_TYPE)),
                procedure("drop_task", "dropTask", text("NAME"), optional("IF_EXISTS", BooleanType.BOOLEAN)),
                procedure("set_preload_tables", "setPreloadTables", text("TABLES"), optional("VCLUSTER", VARCHAR)),
                procedure("clear_cache", "clearCache", optional("TABLE_NAME", VARCHAR), optional("LAYER", VARCHAR)),
                procedure("set_cache_setting", "setCacheSetting", text("NAME"), text("VALUE")),
                procedure(
                        "create_key_index",
                        "createKeyIndex",
                        text("TABLE_NAME"),
                        optional("COLUMNS", new ArrayType(VARCHAR)),
                        optional("PROPERTIES", PROPERTIES_TYPE),
                        optional("IF_NOT_EXISTS", BooleanType.BOOLEAN)),
                procedure(
                        "drop_key_index",
                        "dropKeyIndex",
                        text("TABLE_NAME"),
                        optional("IF_EXISTS", BooleanType.BOOLEAN)),
                procedure(
                        "compact_table",
                        "compactTable",
                        text("TABLE_NAME"),
                        optional("ABOVE_SCORE", BIGINT),
                        optional("PROPERTIES", PROPERTIES_TYPE)),
                procedure("create_cache_rule", "createCacheRule", text("PATTERN"), text("ACTION")),
                procedure("drop_cache_rule", "dropCacheRule", text("PATTERN")));
    }

    public void submitTask(
            ConnectorSession session,
            @Nullable String name,
            @Nullable String query,
            @Nullable String every,
            @Nullable String start,
            @Nullable Map<?, ?> properties) {
        catalog.execute(session, () -> {
            Recurrence schedule = every == null && start == null ? null : Recurrence.every(required("every", every));
            return new Statement.SubmitTask(
                    required("name", name),
                    Position.NONE,
                    options(properties),
                    schedule == null || start == null ? schedule : schedule.startingAt(start),
                    StatementParser.parseJob(required("query", query), Dialect.TRINO));
        });
    }

    public void dropTask(ConnectorSession session, @Nullable String name, @Nullable Boolean ifExists) {
        catalog.execute(
                session,
                () -> new Statement.DropTask(required("name", name), Position.NONE, Boolean.TRUE.equals(ifExists)));
    }

    public void setPreloadTables(ConnectorSession session, @Nullable String tables, @Nullable String cluster) {
        catalog.execute(
                session,
                () -> new Statement.SetPreload(
                        "default".equalsIgnoreCase(cluster) ? null : cluster,
                        TablePattern.parseList(required("tables", tables)),
                        Position.NONE));
    }

    public void clearCache(ConnectorSession session, @Nullable String table, @Nullable String layer) {
        catalog.execute(
                session,
                () -> new Statement.Clear(
                        Statement.Clear.layers(layer),
                        table == null ? null : TableReference.parse(table, Dialect.TRINO)));
    }

    public void setCacheSetting(ConnectorSession session, @Nullable String name, @Nullable String value) {
        catalog.execute(
                session,
                () -> new Statement.Configure(required("name", name), required("value", value), Position.NONE));
    }

    public void createKeyIndex(
            ConnectorSession session,
            @Nullable String table,
            @Nullable List<?> columns,
            @Nullable Map<?, ?> properties,
            @Nullable Boolean ifNotExists) {
        Map<String, String> given = new HashMap<>();
        Optional.ofNullable(properties)
                .ifPresent(all ->
                        all.forEach((key, value) -> given.put(String.valueOf(key), Objects.toString(value, ""))));
        catalog.execute(
                session,
                () -> new Statement.CreateIndex(
                        TableReference.parse(required("table_name", table), Dialect.TRINO),
                        columns == null
                                ? List.of()
                                : columns.stream().map(String::valueOf).toList(),
                        Statement.CreateIndex.persistence(given),
                        Boolean.TRUE.equals(ifNotExists)));
    }

    public void dropKeyIndex(ConnectorSession session, @Nullable String table, @Nullable Boolean ifExists) {
        catalog.execute(
                session,
                () -> new Statement.DropIndex(
                        TableReference.parse(required("table_name", table), Dialect.TRINO),
                        Boolean.TRUE.equals(ifExists)));
    }

    public void compactTable(
            ConnectorSession session, @Nullable String table, @Nullable Long score, @Nullable Map<?, ?> properties) {
        catalog.execute(
                session,
                () -> StatementParser.parseJob(
                                "COMPACT TABLE %s ABOVE SCORE %s"
                                        .formatted(
                                                Dialect.TRINO.quote(TableReference.parse(
                                                                required("table_name", table), Dialect.TRINO)
                                                        .parts()),
                                                Objects.requireNonNullElse(score, Statement.Compact.DEFAULT_SCORE)),
                                Dialect.TRINO)
                        .with(options(properties)));
    }

    public void createCacheRule(ConnectorSession session, @Nullable String pattern, @Nullable String action) {
        catalog.execute(
                session,
                () -> new Statement.CreateRule(
                        TablePattern.parse(required("pattern", pattern)),
                        switch (required("action", action).toUpperCase(Locale.ROOT)) {
                            case "ALLOW" -> true;
                            case "DENY" -> false;
                            default ->
                                throw new StatementException("The action must be ALLOW or DENY, not '" + action + "'");
                        }));
    }

    public void dropCacheRule(ConnectorSession session, @Nullable String pattern) {
        catalog.execute(
                session, () -> new Statement.DropRule(TablePattern.parse(required("pattern", pattern)), Position.NONE));
    }

    static String required(String name, @Nullable String value) {
        if (value == null) {
            throw new StatementException("The argument " + name + " must be given, and not be NULL");
        }
        return value;
    }

    static WarmupOptions options(@Nullable Map<?, ?> properties) {
        WarmupOptions options = WarmupOptions.NONE;
        for (Map.Entry<?, ?> property : properties == null ? Map.of().entrySet() : properties.entrySet()) {
            options = options.with(String.valueOf(property.getKey()), Objects.toString(property.getValue(), ""));
        }
        return options;
    }

    private Procedure procedure(String name, String method, Argument... arguments) {
        try {
            Method target = Stream.of(Procedures.class.getMethods())
                    .filter(candidate -> candidate.getName().equals(method))
                    .findFirst()
                    .orElseThrow();
            return new Procedure(
                    TrinoWarmups.SCHEMA,
                    name,
                    List.of(arguments),
                    MethodHandles.lookup().unreflect(target).bindTo(this));
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot call " + method, e);
        }
    }

    private static Argument text(String name) {
        return new Argument(name, VARCHAR);
    }

    private static Argument optional(String name, Type type) {
        return new Argument(name, type, false, null);
    }
}
