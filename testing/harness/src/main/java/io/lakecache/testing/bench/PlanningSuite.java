package io.lakecache.testing.bench;

import io.lakecache.testing.report.Report;
import io.lakecache.testing.report.Statistics;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A query on 10,000 files whose statistics rule them all out, so that it only reads the table's metadata. */
final class PlanningSuite {
    private static final int COMMITS = 20;
    private static final int FILES_PER_COMMIT = 500;
    private static final int WARM_UP_RUNS = 100;
    private static final int RUNS = 15;

    private PlanningSuite() {}

    /** Beside the arena's two sides runs the stock engine on S3 with no cache. */
    static Report run(Sandbox sandbox, Arena arena, DataSet data) throws IOException {
        String table = data.schema() + ".many_files";
        try (SqlSession trino = sandbox.trino()) {
            trino.require(
                    "CREATE TABLE IF NOT EXISTS uncached.%s (id bigint, part bigint) WITH (partitioning = ARRAY['part'])"
                            .formatted(table));
            for (long files = Long.parseLong(trino.require("SELECT count(*) FROM uncached." + table)
                            .value());
                    files < COMMITS * FILES_PER_COMMIT;
                    files += FILES_PER_COMMIT) {
                trino.require("INSERT INTO uncached.%s SELECT n, n FROM UNNEST(sequence(%d, %d)) t(n)"
                        .formatted(table, files + 1, files + FILES_PER_COMMIT));
            }
        }
        boolean trino = arena.dialect() == Dialect.TRINO;
        try (SqlSession uncached = trino ? sandbox.trino() : sandbox.spark().stock(SparkContest.SETTINGS)) {
            uncached.require("USE " + (trino ? "uncached." : "lake.") + data.schema());
            List<List<Answer>> runs = IntStream.range(0, WARM_UP_RUNS + RUNS)
                    .mapToObj(run -> {
                        String query = "SELECT sum(id) FROM many_files WHERE id = " + (-1 - run);
                        Arena.Pair pair = arena.race(query);
                        return List.of(
                                Arena.check(query, pair.peer(), uncached.require(query)), pair.peer(), pair.lake());
                    })
                    .toList()
                    .subList(WARM_UP_RUNS, WARM_UP_RUNS + RUNS);
            List<Double> millis = IntStream.range(0, 3)
                    .mapToObj(
                            side -> Statistics.median(runs, run -> run.get(side).millis()))
                    .toList();
            return new Report(
                    "Planning 10,000 files",
                    List.of(new TreeMap<>(Map.<String, Object>of(
                            "no cache ms",
                            millis.get(0),
                            "peer ms",
                            millis.get(1),
                            "with Lakecache ms",
                            millis.get(2)))),
                    List.of(
                            Report.Figure.atLeast("speed-up over no cache", millis.get(0) / millis.get(2), 3),
                            Report.Figure.atMost("share of the peer's time", millis.get(2) / millis.get(1), 1)),
                    List.of());
        }
    }
}
