package io.lakecache.testing.bench;

import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SparkSqlSession;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Spark with Lakecache over S3, beside stock Spark in another JVM. The peer reads the S3 server's directory as local
 * files, unless it is the demo's.
 */
final class SparkContest implements Contest {
    private static final int WARM_UP_QUERIES = 150;
    static final Map<String, String> SETTINGS = Map.of(
            "spark.sql.catalogImplementation", "in-memory", "spark.sql.iceberg.aggregate-push-down.enabled", "false");

    /** Where the peer reads. */
    enum PeerData {
        LOCAL,
        S3
    }

    private final Sandbox sandbox;
    private final BenchTable table;
    private final PeerData peerData;
    private final SparkSqlSession peer;
    private final SparkSqlSession lake;
    private boolean blocksOnly;

    SparkContest(Sandbox sandbox, Lineitem source, Format format, PeerData peerData, int executors) throws IOException {
        this.sandbox = sandbox;
        this.peerData = peerData;
        this.table = new BenchTable(sandbox, source, format);
        source.prepare(sandbox);
        peer = sandbox.spark().stock(peerData == PeerData.LOCAL ? peerSettings(sandbox) : SETTINGS);
        table.prepare(peer);
        table.tiny().source().prepare(sandbox);
        table.tiny().prepare(peer);
        table.tiny().open(peer, true);
        lake = sandbox.spark()
                .withoutResults(settings(
                        executors == 0
                                ? Map.of()
                                : Map.of(
                                        "spark.master",
                                        "local-cluster[" + executors + ",1,3072]",
                                        "spark.executor.memory",
                                        "3g")));
        openViews();
    }

    /** For a peer that reads local files. */
    static Map<String, String> peerSettings(Sandbox sandbox) {
        Map<String, String> local = new HashMap<>(SETTINGS);
        local.put("spark.sql.catalog.lake.io-impl", "io.lakecache.testing.spark.LocalObjectsFileIO");
        local.put(
                "spark.sql.catalog.lake.objects-directory",
                sandbox.layout().objects().toString());
        // Local files without Hadoop's checksums, which S3 does not have either.
        local.put("spark.hadoop.fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
        return local;
    }

    static Map<String, String> settings(Map<String, String> extra) {
        Map<String, String> ours = new HashMap<>(SETTINGS);
        // As on Trino, no adaptive warm-up runs beside a measurement.
        ours.put("spark.lakecache.warmUp.pollInterval", "23h");

        ours.putAll(extra);
        return ours;
    }

    @Override
    public String name() {
        return "spark-" + table.format().label();
    }

    @Override
    public Dialect dialect() {
        return Dialect.SPARK;
    }

    @Override
    public Sandbox.Measurement run(Side side, String query) {
        if (side == Side.TINY_TABLE) {
            return sandbox.measure(peer, query.replace("$table", table.tiny().name()));
        }
        if (side != Side.PEER && blocksOnly != (side == Side.BLOCK_CACHE_ONLY)) {
            blocksOnly = !blocksOnly;
            lake.require("SET spark.lakecache.predicateCache.enabled = " + !blocksOnly);
        }
        return sandbox.measure(side == Side.PEER ? peer : lake, query.replace("$table", table.name()));
    }

    /** Each side repeats a query that has next to nothing to read. */
    @Override
    public void warmUpEngines() {
        String query = "SELECT count(*), sum(l_tax * l_discount) FROM $table WHERE l_partkey = 1";
        for (int i = 0; i < WARM_UP_QUERIES; i++) {
            run(Side.LAKECACHE, query);
            run(Side.TINY_TABLE, query);
        }
    }

    @Override
    public void change() {
        table.change(peer);
        openViews();
    }

    @Override
    public void clear() {
        lake.require("CLEAR LAKECACHE");
    }

    @Override
    public long statistic(String name) {
        return statistic(lake, name);
    }

    static long statistic(SqlSession lake, String name) {
        return Long.parseLong(lake.require(
                        "SELECT sum(value) FROM lakecache.system.cache_statistics WHERE name = '%s'".formatted(name))
                .value());
    }

    /** Spark's own answer to repeated scans: the whole table in the peer's memory, and on its disk where that is full. */
    @Override
    public Optional<String> describeAlternative(List<String> queries) {
        double loadMillis = peer.require("CACHE TABLE " + table.name()).millis();
        String size = peer.require("EXPLAIN COST SELECT * FROM " + table.name())
                .value()
                .replaceAll("(?s).*?InMemoryRelation.*?sizeInBytes=([^,)]*).*", "$1");
        double millis = Statistics.geometricMean(queries, query -> {
            run(Side.PEER, query);
            return run(Side.PEER, query).answer().millis();
        });
        peer.require("UNCACHE TABLE " + table.name());
        return Optional.of("CACHE TABLE: %.0f ms a query (geometric mean), holding %s, after %.0f s to load."
                .formatted(millis, size, loadMillis / 1000));
    }

    @Override
    public void close() {
        lake.close();
        peer.close();
        table.reset();
    }

    private void openViews() {
        table.open(peer, peerData == PeerData.LOCAL);
        table.open(lake, false);
    }
}
