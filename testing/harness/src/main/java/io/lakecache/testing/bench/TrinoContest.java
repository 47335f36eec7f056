package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.TrinoVersion;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Lakecache connector beside the stock connector with Trino's file system cache, in one server. */
final class TrinoContest implements Contest {
    private static final int WARM_UP_QUERIES = 400;

    /** Hot filters are counted as usual, but no adaptive warm-up runs beside a measurement. */
    private static final Map<String, String> SETTINGS = Map.of("lakecache.warm-up.poll-interval", "23h");

    private final Sandbox sandbox;
    private final TrinoTable table;
    private final TrinoTable tiny;
    private final SqlSession session;
    private final SqlSession blocksOnly;

    TrinoContest(Sandbox sandbox, Lineitem source, Format format) throws IOException {
        this.sandbox = sandbox;
        this.table = new TrinoTable(new BenchTable(sandbox, source, format));
        session = sandbox.trino();
        table.prepare(session);
        tiny = new TrinoTable(table.files().tiny());
        tiny.prepare(session);
        blocksOnly = sandbox.trino();
        blocksOnly.require("SET SESSION " + table.format().catalog("lake") + ".predicate_cache_enabled = false");
    }

    static Sandbox.Options options(TrinoVersion version, int workers, Map<String, String> extra) {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.putAll(extra);
        return new Sandbox.Options(version, workers, settings, Map.of());
    }

    @Override
    public String name() {
        return "trino-" + table.format().label();
    }

    @Override
    public Dialect dialect() {
        return Dialect.TRINO;
    }

    @Override
    public Sandbox.Measurement run(Side side, String query) {
        return sandbox.measure(
                side == Side.BLOCK_CACHE_ONLY ? blocksOnly : session,
                side == Side.TINY_TABLE
                        ? tiny.query("stock", query)
                        : table.query(side == Side.PEER ? "stock" : "lake", query));
    }

    @Override
    public void warmUpEngines() {

        for (int i = 0; i < WARM_UP_QUERIES; i++) {
            for (String catalog : List.of("stock", "lake")) {
                session.require(tiny.query(
                        catalog,
                        "SELECT count(*), sum(l_tax * l_discount) FROM $table WHERE l_quantity = %d AND l_comment LIKE '%%the%%'"
                                .formatted(1 + i % 20)));
            }
        }
    }

    @Override
    public void change() {
        table.change(session);
    }

    @Override
    public void clear() {
        session.require("CALL " + table.format().catalog("lake") + ".system.clear_cache()");
    }

    @Override
    public long statistic(String name) {
        return Long.parseLong(session.require("SELECT sum(value) FROM %s.system.cache_statistics WHERE name = '%s'"
                        .formatted(table.format().catalog("lake"), name))
                .value());
    }

    @Override
    public void close() {
        try (session;
                blocksOnly) {
            table.files().reset();
        }
    }
}
