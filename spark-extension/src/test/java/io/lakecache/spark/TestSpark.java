package io.lakecache.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.spark.node.SparkNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.runtime.BoxedUnit;

/**
 * One Spark application for all the tests, on local tables. Lakecache learns on a filter's first run. With its
 * switches off, no rule of ours touches a plan, and that is the stock answer.
 */
final class TestSpark {
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final String SWITCH = "spark.lakecache.predicateCache.enabled";

    static final String RESULTS = "spark.lakecache.resultCache.enabled";
    static final Path HOME = Path.of("target", "lake-" + UUID.randomUUID()).toAbsolutePath();

    /** A user and a table, for each read that a stand-in for an authorisation plugin refuses. */
    static final Set<String> FORBIDDEN = ConcurrentHashMap.newKeySet();

    static final SparkSession SPARK = SparkSession.builder()
            .master("local[2,2]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.plugins", LakecachePlugin.class.getName())
            .config(
                    "spark.sql.extensions",
                    "io.delta.sql.DeltaSparkSessionExtension," + LakecacheExtensions.class.getName()
                            + ",org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
            .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
            .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.lake.type", "hadoop")
            .config("spark.sql.catalog.lake.warehouse", HOME.resolve("iceberg").toString())
            .config("spark.sql.warehouse.dir", HOME.resolve("warehouse").toString())
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .config(
                    "spark.hadoop.fs.viewfs.mounttable.test.link./data",
                    HOME.toUri().toString())
            .config("spark.lakecache.blockCache.schemes", "viewfs")
            .config("spark.lakecache.directories", HOME.resolve("cache").toString())
            .config("spark.lakecache.predicateCache.minRuns", "1")
            .config(RESULTS, "false")
            .config("spark.lakecache.keyIndex.location", "viewfs://test/data/indexes")
            .config("spark.lakecache.stateLocation", "viewfs://test/data/state")
            .config("spark.lakecache.warmUp.pollInterval", "200ms")
            .config("spark.lakecache.adaptiveWarmUp.timeShare", "0")
            .config("spark.sql.catalog.remote", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.remote.type", "hadoop")
            .config("spark.sql.catalog.remote.warehouse", "viewfs://test/data/warehouse/iceberg")
            .withExtensions(extensions -> {
                extensions.injectCheckRule(session -> TestSpark::authorise);
                return BoxedUnit.UNIT;
            })
            .getOrCreate();

    static {
        SPARK.sparkContext().setLogLevel("ERROR");
    }

    private TestSpark() {}

    private static BoxedUnit authorise(LogicalPlan plan) {
        String user = CurrentUserContext.getCurrentUser();
        if (plan.exists(node -> node instanceof LogicalRelation relation
                && relation.catalogTable()
                        .exists(table -> FORBIDDEN.contains(
                                user + " " + table.identifier().table())))) {
            throw new SecurityException(user + " may not read the table");
        }
        return BoxedUnit.UNIT;
    }

    static String newName(String format) {
        return (format.startsWith("iceberg") ? "lake.db." : "") + "t" + NAMES.incrementAndGet();
    }

    static void sql(String... statements) {
        for (String statement : statements) {
            SPARK.sql(statement).collectAsList();
        }
    }

    /** Creates a table. {@code using} is a format, followed by any further clauses. */
    static String create(String using, String query) {
        String table = newName(using);
        sql("CREATE TABLE " + table + " USING " + using + " AS " + query);
        settle();
        return table;
    }

    /** Ids 1 to 100,000 in ten files, with {@code g = id % 10}, {@code v = id} and {@code s = 'a'}. */
    static String createNumbers(String using) {
        return create(using, "SELECT id, id % 10 g, id v, 'a' s FROM range(1, 100001, 1, 10)");
    }

    /** Ages the files just written past the clock's tick, within which a local file has no version. */
    static void settle() {
        Instant recent = Instant.now().minusSeconds(5);
        try (Stream<Path> paths = Files.walk(Files.createDirectories(HOME.resolve("warehouse")))) {
            for (Path file : paths.filter(path ->
                            Files.isRegularFile(path) && !path.toString().contains("_delta_log"))
                    .toList()) {
                Instant modified = Files.getLastModifiedTime(file).toInstant();
                if (modified.isAfter(recent)) {
                    Files.setLastModifiedTime(file, FileTime.from(modified.minusSeconds(3_600)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T with(String setting, String value, Supplier<T> action) {
        scala.Option<String> before = SPARK.conf().getAll().get(setting);
        SPARK.conf().set(setting, value);
        try {
            return action.get();
        } finally {
            if (before.isDefined()) {
                SPARK.conf().set(setting, before.get());
            } else {
                SPARK.conf().unset(setting);
            }
        }
    }

    /** Runs a query with Lakecache, requires the stock answer, and returns what the caches did. */
    static Run compare(Supplier<Dataset<Row>> query) {

        List<Row> expected = with(
                RESULTS,
                "false",
                () -> with(
                        SWITCH,
                        "false",
                        () -> with(
                                "spark.lakecache.keyIndex.enabled",
                                "false",
                                () -> query.get().collectAsList())));

        Counters counters = SparkNode.get().cache().counters();
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        Stream.of(Counter.values()).forEach(counter -> counts.put(counter, counters.get(counter)));
        List<Row> actual = query.get().collectAsList();
        counts.replaceAll((counter, before) -> counters.get(counter) - before);
        assertThat(actual.stream().map(Row::json).sorted().toList())
                .isEqualTo(expected.stream().map(Row::json).sorted().toList());
        return new Run(actual, counts);
    }

    static Run compare(String sql) {
        return compare(() -> SPARK.sql(sql));
    }

    /** Compares a query cold and warm, and requires the warm run to hit in every range. */
    static Run cached(String sql) {
        compare(sql);
        Run warm = compare(sql);
        assertThat(warm.count(Counter.PREDICATE_HITS))
                .as("hits of %s: %s", sql, warm.counts())
                .isPositive();
        assertThat(warm.count(Counter.PREDICATE_MISSES)).as("misses of %s", sql).isZero();
        return warm;
    }

    record Run(List<Row> rows, Map<Counter, Long> counts) {
        long count(Counter counter) {
            return counts.get(counter);
        }

        Object value() {
            return rows.get(0).get(0);
        }
    }
}
