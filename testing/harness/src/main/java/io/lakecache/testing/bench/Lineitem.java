package io.lakecache.testing.bench;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import io.lakecache.testing.sql.TrinoSession;
import java.math.BigDecimal;

/** TPC-H lineitem as an Iceberg table on the sandbox's S3 server. */
record Lineitem(String schema, String scale) {
    /** 1% of the rows. */
    static final String APPENDED = "l_partkey % 101 = 7";

    /** One row in 100,000, from all over the table. */
    static final String DELETED = "(l_orderkey * 7 + l_linenumber) % 100003 = 11";

    Lineitem(String schema, double scale) {
        this(schema, BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString());
    }

    /** Without the catalog. */
    String name() {
        return schema + "." + table();
    }

    String table() {
        return "lineitem_sf" + scale.replace('.', '_');
    }

    /** Loads the table unless it exists, and takes it back to its first snapshot. */
    void prepare(Sandbox sandbox) {
        try (TrinoSession session = sandbox.trino()) {
            session.require("CREATE SCHEMA IF NOT EXISTS stock." + schema);
            if (session.execute("DESCRIBE stock." + name()).error() != null) {
                ProgressBar bar = new ProgressBar(
                        "Loading TPC-H lineitem at scale " + scale, (long) (Double.parseDouble(scale) * 6e6));
                session.onProgress(bar::show);
                session.require(
                        "CREATE TABLE stock.%s AS SELECT * FROM tpch.\"sf%s\".lineitem".formatted(name(), scale));
                session.onProgress(_ -> {});
                bar.finish();
            }
            reset(session);
        }
    }

    void reset(SqlSession trino) {
        AutoRollBack.rollBack(trino, name());
    }

    void change(SqlSession trino) {
        trino.require("INSERT INTO stock.%1$s SELECT * FROM stock.%1$s WHERE %2$s".formatted(name(), APPENDED));
        trino.require("DELETE FROM stock.%s WHERE %s".formatted(name(), DELETED));
    }
}
