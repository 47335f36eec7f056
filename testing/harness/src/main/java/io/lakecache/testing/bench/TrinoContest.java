package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.util.List;
import java.util.Map;

/** {@code lakecache_iceberg} beside the stock connector with Trino's file system cache, in one server. */
final class TrinoContest implements Contest {
    private static final int WARM_UP_QUERIES = 400;

    /** Hot filters are counted as usual, but no adaptive warm-up runs beside a measurement. */
    private static final Map<String, String> SETTINGS = Map.of("lakecache.warm-up.poll-interval", "23h");

    private final Sandbox sandbox;
    private final Lineitem table;
    private final SqlSession session;
    private final SqlSession blocksOnly;

    TrinoContest(Sandbox sandbox, Lineitem table) {
        this.sandbox = sandbox;
        this.table = table;
        table.prepare(sandbox);
        session = sandbox.trino();
        blocksOnly = sandbox.trino();
        blocksOnly.require("SET SESSION lake.predicate_cache_enabled = false");
    }

    static Sandbox.Options options(int workers) {
        return new Sandbox.Options(workers, SETTINGS, Map.of());
    }

    @Override
    public String name() {
        return "trino-iceberg";
    }

    @Override
    public Dialect dialect() {
        return Dialect.TRINO;
    }

    @Override
    public double repeatTarget() {
        return 15;
    }

    @Override
    public double blocksOnlyTarget() {
        return 1;
    }

    @Override
    public Sandbox.Measurement run(Side side, String query) {
        return sandbox.measure(
                side == Side.BLOCK_CACHE_ONLY ? blocksOnly : session,
                query.replace("$table", (side == Side.PEER ? "stock." : "lake.") + table.name()));
    }

    @Override
    public void warmUpEngines() {
        Lineitem tiny = new Lineitem(table.schema(), 0.01);
        tiny.prepare(sandbox);
        for (int i = 0; i < WARM_UP_QUERIES; i++) {
            for (String catalog : List.of("stock.", "lake.")) {
                session.require(
                        "SELECT count(*), sum(l_tax * l_discount) FROM %s WHERE l_quantity = %d AND l_comment LIKE '%%the%%'"
                                .formatted(catalog + tiny.name(), 1 + i % 20));
            }
        }
    }

    @Override
    public void change() {
        table.change(session);
    }

    @Override
    public void clear() {
        session.require("CALL lake.system.clear_cache()");
    }

    @Override
    public long statistic(String name) {
        return Long.parseLong(
                session.require("SELECT sum(value) FROM lake.system.cache_statistics WHERE name = '%s'".formatted(name))
                        .value());
    }

    @Override
    public void close() {
        try (session;
                blocksOnly) {
            table.reset(session);
        }
    }
}
