package io.lakecache.trino;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMultiset;
import com.google.inject.Key;
import io.lakecache.NodeCache;
import io.lakecache.metrics.Counter;
import io.lakecache.trino.config.LakecacheConfig;
import io.trino.Session;
import io.trino.connector.CatalogPruneTask;
import io.trino.filesystem.local.LocalFileSystem;
import io.trino.plugin.hive.HivePlugin;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.plugin.iceberg.fileio.ForwardingFileIo;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * One Trino server for all the tests, with the catalogs {@code lake} and {@code stock} over the same local tables.
 * Lakecache learns on a filter's first run.
 */
final class TestLake {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final Path HOME =
            Path.of("target", "lake-" + UUID.randomUUID()).toAbsolutePath();
    private static final String CATALOG_URL = "jdbc:h2:mem:lake;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";

    static final Path FILES = HOME.resolve("files");
    static final Path CACHE = HOME.resolve("cache");
    static final JdbcCatalog ICEBERG = iceberg();
    static final QueryRunner RUNNER = start();
    static final Session LAKE = session("lake");
    static final Session STOCK = session("stock");
    static final NodeCache NODE = NodeCache.acquire(
            new LakecacheConfig().setDirectories(List.of(CACHE.toString())).toNodeSettings());

    private TestLake() {}

    static Session session(String catalog) {
        return TestingSession.testSessionBuilder(RUNNER.getSessionPropertyManager())
                .setCatalog(catalog)
                .setSchema("test")
                .build();
    }

    static Session with(String property, String value) {
        return Session.builder(LAKE)
                .setCatalogSessionProperty("lake", property, value)
                .build();
    }

    static String newName() {
        return "t" + NAMES.incrementAndGet();
    }

    /** Runs statements as a writer that knows nothing of Lakecache. */
    static void outside(String... statements) {
        for (String statement : statements) {
            RUNNER.execute(STOCK, statement);
        }
    }

    /** Ids 1 to 100,000 in ten files of several row groups, with {@code g = id % 10}, {@code v = id} and {@code s = 'a'}. */
    static String createNumbers(String format, int formatVersion) {
        String table = newName();
        outside(
                "CREATE TABLE %s (id bigint, g bigint, v bigint, s varchar) WITH (format = '%s', format_version = %s, partitioning = ARRAY['truncate(g, 100)'])"
                        .formatted(table, format, formatVersion));
        Session writer = Session.builder(STOCK)
                .setCatalogSessionProperty("stock", "parquet_writer_row_group_max_row_count", "3000")
                .setCatalogSessionProperty("stock", "parquet_writer_batch_size", "1000")
                .setCatalogSessionProperty("stock", "orc_writer_max_stripe_rows", "3000")
                .setCatalogSessionProperty("stock", "collect_extended_statistics_on_write", "false")
                .build();
        for (int first = 1; first < 100_000; first += 10_000) {
            RUNNER.execute(
                    writer,
                    "INSERT INTO %s SELECT id, id %% 10, id, 'a' FROM UNNEST(sequence(%s, %s)) AS n(id)"
                            .formatted(table, first, first + 9_999));
        }
        return table;
    }

    /** Runs a query on Lakecache, requires the stock connector's answer, and returns what the caches did. */
    static Run compare(Session session, String sql) {
        MaterializedResult expected = RUNNER.execute(
                Session.builder(session)
                        .setCatalog(session.getCatalog().orElseThrow().endsWith("_hive") ? "stock_hive" : "stock")
                        .build(),
                sql);
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        Stream.of(Counter.values())
                .forEach(counter -> counts.put(counter, NODE.counters().get(counter)));
        MaterializedResult actual = RUNNER.execute(session, sql);
        counts.replaceAll((counter, before) -> NODE.counters().get(counter) - before);
        assertThat(actual.getTypes()).isEqualTo(expected.getTypes());
        assertThat(ImmutableMultiset.copyOf(actual.getMaterializedRows()))
                .as(sql)
                .isEqualTo(ImmutableMultiset.copyOf(expected.getMaterializedRows()));
        return new Run(actual, counts);
    }

    static Run compare(String sql) {
        return compare(LAKE, sql);
    }

    /** Compares a query cold and warm, and requires the warm run to hit in every split. */
    static Run cached(Session session, String sql) {
        compare(session, sql);
        Run warm = compare(session, sql);
        assertThat(warm.count(Counter.PREDICATE_HITS))
                .as("hits of %s: %s", sql, warm.counts())
                .isPositive();
        assertThat(warm.count(Counter.PREDICATE_MISSES)).as("misses of %s", sql).isZero();
        return warm;
    }

    static Run cached(String sql) {
        return cached(LAKE, sql);
    }

    record Run(MaterializedResult result, Map<Counter, Long> counts) {
        long count(Counter counter) {
            return counts.get(counter);
        }

        Object value() {
            return result.getOnlyValue();
        }
    }

    /** Drops a catalog, and shuts its connector down at once. */
    static void dropCatalog(String name) {
        RUNNER.execute("DROP CATALOG " + name);
        RUNNER.getCoordinator().getInstance(Key.get(CatalogPruneTask.class)).pruneCatalogs();
    }

    static Map<String, String> catalogProperties(Map<String, String> extra) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "iceberg.catalog.type", "jdbc",
                "iceberg.jdbc-catalog.catalog-name", "lake",
                "iceberg.jdbc-catalog.driver-class", "org.h2.Driver",
                "iceberg.jdbc-catalog.connection-url", CATALOG_URL,
                "iceberg.jdbc-catalog.default-warehouse-dir", "local:///warehouse",
                "iceberg.add-files-procedure.enabled", "true",
                "fs.local.enabled", "true",
                "local.location", FILES.toString()));
        properties.putAll(extra);
        return properties;
    }

    private static JdbcCatalog iceberg() {
        try {
            Files.createDirectories(FILES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        JdbcCatalog catalog = new JdbcCatalog(_ -> new ForwardingFileIo(new LocalFileSystem(FILES), true), null, true);
        catalog.initialize(
                "lake", Map.of("uri", CATALOG_URL, "warehouse", "local:///warehouse", "jdbc.schema-version", "V1"));
        return catalog;
    }

    private static QueryRunner start() {
        try {
            QueryRunner runner = DistributedQueryRunner.builder(
                            TestingSession.testSessionBuilder().build())
                    .setWorkerCount(0)
                    .build();
            runner.installPlugin(new IcebergPlugin());
            runner.installPlugin(new HivePlugin());
            runner.installPlugin(new LakecachePlugin("IcebergPlugin", "HivePlugin"));
            runner.createCatalog(
                    "stock", "iceberg", catalogProperties(Map.of("iceberg.metadata-cache.enabled", "false")));
            runner.createCatalog(
                    "lake",
                    "lakecache_iceberg",
                    catalogProperties(Map.of(
                            "lakecache.directories",
                            CACHE.toString(),
                            "lakecache.predicate-cache.min-runs",
                            "1",
                            "lakecache.key-index.location",
                            FILES.resolve("indexes").toString(),
                            "lakecache.warm-up.poll-interval",
                            "1s",
                            "lakecache.state-location",
                            HOME.resolve("state").toString(),
                            "lakecache.adaptive-warm-up.time-share",
                            "0")));
            runner.execute("CREATE SCHEMA stock.test");
            return runner;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
