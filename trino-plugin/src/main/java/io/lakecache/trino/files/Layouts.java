package io.lakecache.trino.files;

import io.airlift.units.DataSize;
import io.lakecache.fetch.FileLayout;
import io.lakecache.fetch.OrcLayout;
import io.lakecache.fetch.ParquetLayout;
import io.lakecache.fetch.ReadPattern;
import io.lakecache.fetch.WantedColumn;
import io.trino.spi.connector.ConnectorSession;
import java.util.List;

/** How Trino's columnar readers read, by the session properties that all three connectors name alike. */
public final class Layouts {
    /** The default of {@code parquet.max-merge-distance}. */
    private static final int PARQUET_MERGE_BYTES = 1 << 20;

    private Layouts() {}

    public static FileLayout parquet(List<WantedColumn> columns, ConnectorSession session) {
        return new ParquetLayout(
                columns, new ReadPattern(false, PARQUET_MERGE_BYTES, bytes(session, "parquet_small_file_threshold")));
    }

    public static FileLayout orc(List<WantedColumn> columns, ConnectorSession session) {
        return new OrcLayout(
                columns,
                new ReadPattern(
                        false, bytes(session, "orc_max_merge_distance"), bytes(session, "orc_tiny_stripe_threshold")),
                OrcFooters::read);
    }

    private static long bytes(ConnectorSession session, String property) {
        return session.getProperty(property, DataSize.class).toBytes();
    }
}
