package io.lakecache.testing.faults;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Report.Figure;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times a start, up to the first answer, with half a million pages on disk and without Lakecache. */
record Restart(Sandbox sandbox, Dialect dialect, int rounds) {
    private static final int PAGES = 500_000;
    private static final Map<String, String> SETTINGS = Map.of("block-cache.page-size", "4kB");
    private static final String QUERY = "SELECT count(*), max(id) FROM lake.faults.wide WHERE id % 7 = 1";

    private record Start(double seconds, Answer answer, long storageBytes) {}

    Report run() throws IOException, InterruptedException {
        fill();
        long pages = Vandal.files(sandbox.layout().cache().toFile())
                .filter(file -> file.getPath().contains("/blocks-v"))
                .count();
        List<Start> stock = new ArrayList<>();
        List<Start> ours = new ArrayList<>();
        List<Map<String, Object>> details = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            stock.add(start(false));
            ours.add(start(true));
            if (!stock.getLast().answer().sameRows(ours.getLast().answer())) {
                throw new SandboxException("The answers differ after a restart");
            }
            Map<String, Object> row = new LinkedHashMap<>(Map.of("round", round));
            row.put("stock, s", stock.getLast().seconds());
            row.put("Lakecache, s", ours.getLast().seconds());
            row.put("its bytes from S3", ours.getLast().storageBytes());
            details.add(row);
        }
        return new Report(
                "From the start of the process to the first answer",
                details,
                List.of(
                        Figure.atLeast("pages on disk", (double) pages, PAGES),
                        Figure.atMost(
                                "seconds beyond stock's",
                                Statistics.median(ours, Start::seconds) - Statistics.median(stock, Start::seconds),
                                2)),
                List.of());
    }

    /** With 2.1 GB that is not compressed. */
    private void fill() throws IOException, InterruptedException {
        try (Cluster cluster = Cluster.start(sandbox, dialect, 0, SETTINGS)) {
            String table = cluster.stockCatalog() + ".faults.wide";
            cluster.stock().require("CREATE SCHEMA " + cluster.stockCatalog() + ".faults");
            cluster.stock().require(dialect == Dialect.TRINO ? """
                            CREATE TABLE %s WITH (compression_codec = 'NONE') AS SELECT id, rpad(CAST(id AS varchar), 4000, 'x') s
                            FROM (SELECT a * 1000 + b id FROM UNNEST(sequence(0, 519)) x(a), UNNEST(sequence(0, 999)) y(b))""".formatted(table) : """
                            CREATE TABLE %s USING iceberg TBLPROPERTIES ('write.parquet.compression-codec' = 'uncompressed')
                            AS SELECT id, rpad(string(id), 4000, 'x') s FROM range(0, 520000, 1, 8)""".formatted(table));
            cluster.lake().require("CACHE SELECT * FROM lake.faults.wide");
        }
        sandbox.stopTrino();
    }

    private Start start(boolean lakecache) throws IOException, InterruptedException {
        long bytes = sandbox.storage().bytesSent();
        long start = System.nanoTime();
        try (SqlSession session = dialect == Dialect.TRINO
                ? trino(lakecache)
                : lakecache
                        ? sandbox.spark().lakecache(SparkUnderTest.conf(SETTINGS))
                        : sandbox.spark().stock(SparkUnderTest.LEAN)) {
            Answer answer = session.require(QUERY);
            return new Start(
                    (System.nanoTime() - start) / 1e9, answer, sandbox.storage().bytesSent() - bytes);
        } finally {
            sandbox.stopTrino();
        }
    }

    private SqlSession trino(boolean lakecache) throws IOException, InterruptedException {
        Map<String, String> properties = new HashMap<>();
        SETTINGS.forEach((key, value) -> properties.put("lakecache." + key, value));
        sandbox.start(lakecache ? new Sandbox.Options(0, properties, Map.of()) : Sandbox.Options.STOCK);
        return sandbox.trino();
    }
}
