package io.lakecache.testing.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sandbox.SandboxException;
import io.lakecache.testing.sql.Answer;
import io.lakecache.testing.sql.Dialect;
import io.lakecache.testing.sql.SparkSqlSession;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An engine with Lakecache and its peer, both in the schema of one data set. The peers are those of {@link Contest}. */
final class Arena implements AutoCloseable {
    private final Sandbox sandbox;
    private final Dialect dialect;
    private final SqlSession peer;
    private final SqlSession lake;

    /** {@code sparkSettings} are those of the application with Lakecache. */
    Arena(Sandbox sandbox, Dialect dialect, Map<String, String> sparkSettings, boolean resultCache) throws IOException {
        Map<String, String> settings = new HashMap<>(sparkSettings);
        settings.put("spark.lakecache.resultCache.enabled", Boolean.toString(resultCache));
        this.sandbox = sandbox;
        this.dialect = dialect;
        this.peer =
                dialect == Dialect.TRINO ? sandbox.trino() : sandbox.spark().stock(SparkContest.peerSettings(sandbox));
        this.lake = dialect == Dialect.SPARK
                ? sandbox.spark().lakecache(SparkContest.settings(settings))
                : resultCache ? sandbox.trinoEndpoint() : sandbox.trino();
    }

    /** Both answers to one query. */
    record Pair(Answer peer, Answer lake) {}

    Dialect dialect() {
        return dialect;
    }

    String name() {
        return dialect.name().toLowerCase(Locale.ROOT);
    }

    SqlSession peer() {
        return peer;
    }

    SqlSession lake() {
        return lake;
    }

    void use(DataSet data) {
        try (SqlSession trino = sandbox.trino()) {
            data.prepare(trino);
        }
        peer.require("USE " + (dialect == Dialect.TRINO ? "stock." : "lake.") + data.schema());
        lake.require("USE lake." + data.schema());
    }

    /** Brings the tables that the queries name into both sides' file caches. Spark's peer reads local files. */
    void warmFiles(Collection<String> queries) {
        String text = String.join(" ", queries).toLowerCase(Locale.ROOT);
        for (List<@Nullable String> row : lake.require("SHOW TABLES").rows()) {
            String table = requireNonNull(row.get(dialect == Dialect.TRINO ? 0 : 1));
            List<String> columns = lake.require("SELECT * FROM " + table + " LIMIT 0").columns().stream()
                    .filter(column -> mentions(text, column))
                    .toList();
            if (!mentions(text, table) || columns.isEmpty()) {
                continue;
            }
            if (dialect == Dialect.TRINO) {
                String read = columns.stream()
                        .map("checksum(%s)"::formatted)
                        .collect(joining(", ", "SELECT ", " FROM " + table));
                peer.require(read);
                lake.require(read);
            } else {
                lake.require("CACHE SELECT " + String.join(", ", columns) + " FROM " + table);
            }
        }
    }

    /** Runs a query on the peer and then with Lakecache. */
    Pair race(String query) {
        Answer expected = peer.require(query);
        return new Pair(expected, check(query, expected, lake.require(query)));
    }

    /** Stops the benchmark if the answers differ. Rows that tie may come in any order. */
    static Answer check(String query, Answer expected, Answer actual) {
        if (actual.error() != null) {
            throw new SandboxException("A query failed: %s%nin: %s".formatted(actual.error(), query));
        }
        if (!expected.sameRows(actual) && !expected.sorted().sameRows(actual.sorted())) {
            throw new SandboxException("The answers differ: %.500s, where the peer gave %.500s%nin: %s"
                    .formatted(actual.rows(), expected.rows(), query));
        }
        return actual;
    }

    /** Lakecache's statistics, summed over the nodes. */
    Map<String, Long> statistics() {
        return lake
                .require("SELECT name, sum(value) FROM %s.system.cache_statistics GROUP BY name"
                        .formatted(dialect == Dialect.TRINO ? "lake" : "lakecache"))
                .rows()
                .stream()
                .collect(Collectors.toMap(
                        row -> requireNonNull(row.get(0)), row -> Long.parseLong(requireNonNull(row.get(1)))));
    }

    /** The process that holds the caches. */
    long lakePid() throws IOException {
        return lake instanceof SparkSqlSession spark ? spark.pid() : sandbox.coordinatorPid();
    }

    private static boolean mentions(String text, String name) {
        return Pattern.compile("\\b" + Pattern.quote(name) + "\\b")
                .matcher(text)
                .find();
    }

    @Override
    public void close() {
        lake.close();
        peer.close();
    }
}
