package io.lakecache.testing.bench;

import io.lakecache.testing.sql.SqlSession;

/** Takes an Iceberg table back to its first snapshot, now and when closed. {@code table} has no catalog. */
record AutoRollBack(SqlSession trino, String table) implements AutoCloseable {
    AutoRollBack {
        rollBack(trino, table);
    }

    static void rollBack(SqlSession trino, String table) {
        String first = trino.require("SELECT snapshot_id FROM stock.%s$snapshots\" WHERE parent_id IS NULL"
                        .formatted(table.replace(".", ".\"")))
                .value();
        trino.require("ALTER TABLE stock.%s EXECUTE rollback_to_snapshot(%s)".formatted(table, first));
    }

    @Override
    public void close() {
        rollBack(trino, table);
    }
}
