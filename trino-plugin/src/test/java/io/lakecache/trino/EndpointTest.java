package io.lakecache.trino;

import static io.lakecache.trino.TestLake.RUNNER;
import static io.lakecache.trino.TestLake.newName;
import static io.lakecache.trino.TestLake.outside;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakecache.metrics.Counter;
import io.trino.metadata.QualifiedObjectName;
import io.trino.spi.security.ViewExpression;
import io.trino.testing.TestingAccessControlManager;
import io.trino.testing.TestingGroupProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The result cache, through Trino's JDBC driver. Each answer is compared with the coordinator's own. */
class EndpointTest {
    private static final int PORT = freePort();
    private static final String URL = "jdbc:trino://127.0.0.1:" + PORT + "/lake/test";

    private String table;
    private Connection alice;

    @BeforeAll
    static void open() {
        RUNNER.createCatalog(
                "endpoint",
                "lakecache_iceberg",
                TestLake.catalogProperties(Map.of(
                        "lakecache.directories",
                        TestLake.CACHE.toString(),
                        "lakecache.endpoint.port",
                        Integer.toString(PORT))));
    }

    @BeforeEach
    void createTable() throws SQLException {
        table = newName();
        outside("CREATE TABLE %s AS SELECT * FROM (VALUES (1, 10), (2, 20), (3, 30)) u(id, x)".formatted(table));
        alice = DriverManager.getConnection(URL, "alice", null);
    }

    @AfterEach
    void reset() throws SQLException {
        RUNNER.getAccessControl().reset();
        alice.close();
    }

    @Test
    void aResultIsServedUntilAnythingThatItReadChanges() throws SQLException {
        String sum = "SELECT sum(x) FROM " + table;
        assertThat(cached(sum)).containsExactly("60");
        assertThat(hits(() -> compare("select  sum(x) from " + table + " -- again")))
                .isEqualTo(1);
        assertThat(rows(alice, "EXPLAIN " + sum).getFirst()).startsWith("Lakecache result: hit\n");

        outside("INSERT INTO %s VALUES (4, 40)".formatted(table));
        assertThat(rows(alice, "EXPLAIN " + sum).getFirst()).startsWith("Lakecache result: miss\n");
        assertThat(cached(sum)).containsExactly("100");
        outside("ALTER TABLE %s RENAME COLUMN x TO y".formatted(table));
        assertThatThrownBy(() -> rows(alice, sum)).hasMessageContaining("'x' cannot be resolved");
        outside("DROP TABLE " + table, "CREATE TABLE %s AS SELECT 1 id, 7 x".formatted(table));
        assertThat(cached(sum)).containsExactly("7");
    }

    @Test
    void viewsSchemasParametersAndTheZoneArePartOfTheKey() throws SQLException {
        String view = newName();
        execute(
                "CREATE VIEW %s AS SELECT * FROM %s".formatted(view, table),
                "CREATE VIEW %1$s_outer AS SELECT * FROM %1$s".formatted(view));
        assertThat(cached("SELECT sum(x) FROM " + view + "_outer")).containsExactly("60");
        execute("CREATE OR REPLACE VIEW %s AS SELECT * FROM %s WHERE id = 1".formatted(view, table));
        assertThat(cached("SELECT sum(x) FROM " + view + "_outer")).containsExactly("10");

        try (PreparedStatement query = alice.prepareStatement("SELECT sum(x) FROM " + table + " WHERE id = abs(?)")) {
            assertThat(hits(() -> {
                        for (int id : List.of(-1, -2, -1, -2)) {
                            query.setInt(1, id);
                            assertThat(text(query.executeQuery())).containsExactly(Integer.toString(-10 * id));
                        }
                    }))
                    .isEqualTo(2);
        }

        String hour =
                "SELECT hour(from_unixtime(0)), count(*) FROM " + table + " WHERE current_date > DATE '2020-01-01'";
        execute("SET TIME ZONE 'UTC'");
        assertThat(rows(alice, hour)).containsExactly("0|3");
        assertThat(hits(() -> rows(alice, hour))).isEqualTo(1);
        execute("SET TIME ZONE 'Asia/Tokyo'");
        assertThat(rows(alice, hour)).containsExactly("9|3");

        cached("SELECT count(*) FROM " + table);
        outside("CREATE SCHEMA " + table, "CREATE TABLE %1$s.%1$s AS SELECT 1 id".formatted(table));
        execute("USE " + table);
        assertThat(rows(alice, "SELECT count(*) FROM " + table)).containsExactly("1");
    }

    @Test
    void typesNamesAndOrderAreThoseOfAMiss() throws SQLException {
        assertThat(cached("""
                SELECT id "Ïd", sum(x), 0.1e0 * id, CAST(id AS decimal(38, 20)), nan(), ARRAY[id, NULL], '', rpad('"', 1000000, 'é'), TIMESTAMP '2020-01-01 00:00:00.123456 UTC'
                FROM %s GROUP BY ROLLUP(id) ORDER BY id DESC NULLS LAST""".formatted(table))).hasSize(4);
        assertThat(cached("SELECT x FROM " + table + " WHERE id > 9")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT random() FROM $|it calls random",
                "SELECT now() FROM $|it calls now",
                "SELECT current_timestamp FROM $|it reads the clock",
                "WITH FUNCTION f(v integer) RETURNS integer RETURN v SELECT f(x) FROM $|it calls f",
                "SELECT * FROM $ TABLESAMPLE BERNOULLI (100)|it samples a table",
                "SELECT * FROM stock.test.$|it reads a source without a version",
                "SELECT * FROM \"$$snapshots\"|it reads a source without a version"
            })
    void explainSaysWhyAResultIsNotCached(String template, String reason) throws SQLException {
        String query = template.replaceFirst("\\$", table);
        assertThat(hits(() -> execute(query, query))).isZero();
        assertThat(rows(alice, "EXPLAIN " + query).getFirst())
                .startsWith("Lakecache result: not cached, because " + reason);
    }

    @Test
    void aHitNeverWidensAccess() throws SQLException {
        String sum = "SELECT sum(x) FROM " + table;
        QualifiedObjectName name = new QualifiedObjectName("lake", "test", table);
        cached(sum);
        RUNNER.getAccessControl()
                .rowFilter(
                        name,
                        "alice",
                        ViewExpression.builder().expression("id = 1").build());
        assertThat(cached(sum)).containsExactly("10");
        RUNNER.getAccessControl()
                .columnMask(
                        name,
                        "x",
                        "alice",
                        ViewExpression.builder().expression("NULL").build());
        assertThat(cached(sum)).containsExactly("null");
        RUNNER.getAccessControl().reset();
        RUNNER.getAccessControl()
                .deny(TestingAccessControlManager.privilege(
                        table + ".x", TestingAccessControlManager.TestingPrivilegeType.SELECT_COLUMN));
        assertThatThrownBy(() -> rows(alice, sum)).hasMessageContaining("Access Denied");
        RUNNER.getAccessControl().reset();
        RUNNER.getAccessControl()
                .deny(TestingAccessControlManager.privilege(
                        "query", TestingAccessControlManager.TestingPrivilegeType.EXECUTE_QUERY));
        assertThatThrownBy(() -> rows(alice, sum)).hasMessageContaining("Access Denied");
    }

    @Test
    void onlyWholeResultsWithinTheLimitsAreStored() throws SQLException {
        String many = "SELECT id, n, rpad('', 200, 'x') FROM " + table + ", UNNEST(sequence(1, 10000)) s(n)";
        String failing = "SELECT 1 / (id - 3) FROM " + table;
        String tooMany = many + ", UNNEST(ARRAY[1, 2, 3, 4]) f(m)";
        long stored = TestLake.NODE.counters().get(Counter.RESULT_STORED);
        assertThatThrownBy(() -> rows(alice, failing)).hasMessageContaining("Division by zero");
        try (Statement statement = alice.createStatement();
                ResultSet rows = statement.executeQuery(tooMany)) {
            assertThat(rows.next()).isTrue();
            statement.cancel();
        }
        assertThat(rows(alice, tooMany)).hasSize(120_000);
        execute(
                "START TRANSACTION",
                many,
                "COMMIT",
                "SET SESSION lake.result_cache_enabled = false",
                many,
                "RESET SESSION lake.result_cache_enabled");
        assertThat(TestLake.NODE.counters().get(Counter.RESULT_STORED)).isEqualTo(stored);
        assertThat(cached(many + " ORDER BY 1, 2")).hasSize(30_000);
    }

    /** Trino does not analyse a query until its client asks for the first page. */
    @Test
    void aResultIsNotStoredUnderTheVersionFromBeforeACommit() throws Exception {
        String sum = "SELECT sum(x) FROM lake.test." + table;
        Object first = RUNNER.execute(TestLake.STOCK, "SELECT snapshot_id FROM \"%s$refs\"".formatted(table))
                .getOnlyValue();
        long stored = TestLake.NODE.counters().get(Counter.RESULT_STORED);
        try (HttpClient client = HttpClient.newHttpClient()) {
            String page = client.send(
                            request("/v1/statement")
                                    .header("X-Trino-User", "alice")
                                    .POST(HttpRequest.BodyPublishers.ofString(sum))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString())
                    .body();
            outside("INSERT INTO %s VALUES (4, 40)".formatted(table));
            StringBuilder pages = new StringBuilder();
            for (JsonNode next = new ObjectMapper().readTree(page).get("nextUri");
                    next != null;
                    next = new ObjectMapper().readTree(page).get("nextUri")) {
                page = client.send(
                                HttpRequest.newBuilder(URI.create(next.asText()))
                                        .build(),
                                HttpResponse.BodyHandlers.ofString())
                        .body();
                pages.append(page);
            }
            assertThat(pages).contains("[[100]]");
        }
        assertThat(TestLake.NODE.counters().get(Counter.RESULT_STORED)).isEqualTo(stored);
        outside("ALTER TABLE %s EXECUTE rollback_to_snapshot(%s)".formatted(table, first));
        assertThat(cached(sum)).containsExactly("60");
    }

    @Test
    void aUserOfTheSameNameInOtherGroupsSharesNothing() throws SQLException {
        String sum = "SELECT sum(x) FROM " + table;
        cached(sum);
        TestingGroupProvider groups = new TestingGroupProvider();
        RUNNER.getGroupProvider().setConfiguredGroupProvider(groups);
        try {
            groups.setUserGroups(Map.of("alice", Set.of("guests")));
            assertThat(hits(() -> compare(sum))).isZero();
            RUNNER.getAccessControl()
                    .denyIdentityTable((identity, _) -> !identity.getGroups().contains("guests"));
            assertThatThrownBy(() -> rows(alice, sum)).hasMessageContaining("Access Denied");
        } finally {
            groups.reset();
        }
    }

    @Test
    void identicalQueriesComputeOnce() throws Exception {
        String slow = "SELECT sum(x * a % b) FROM " + table
                + ", UNNEST(sequence(1, 2000)) s(a), UNNEST(sequence(1, 2000)) t(b)";
        long misses = TestLake.NODE.counters().get(Counter.RESULT_MISSES);
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            Set<List<String>> answers = new HashSet<>();
            for (Future<List<String>> answer :
                    threads.invokeAll(Collections.<Callable<List<String>>>nCopies(8, () -> rows(alice, slow)))) {
                answers.add(answer.get());
            }
            assertThat(answers).hasSize(1);
        }
        assertThat(TestLake.NODE.counters().get(Counter.RESULT_MISSES) - misses).isEqualTo(1);
    }

    @Test
    void ourStatementsAreMappedToTheirNativeForms() throws SQLException {
        String sum = "SELECT sum(x) FROM " + table;
        assertThat(rows(alice, "cache select x from " + table + " where 'it''s' <> '' PROPERTIES('verbose' = 'true')"))
                .hasSize(1);
        execute(
                "SUBMIT TASK \"o'k\" PROPERTIES(ttl = '2h') SCHEDULE START('2100-01-01 07:00:00') EVERY(INTERVAL 1 DAY) AS CACHE SELECT * FROM "
                        + table);
        assertThat(rows(alice, "SELECT schedule FROM system.tasks WHERE task_name = 'o''k'")
                        .getFirst())
                .contains("2100-01-01");
        execute(
                "DROP TASK \"o'k\"",
                "ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES = ''",
                "SHOW PRELOAD CACHED STATUS WHERE table = 'x'",
                "CREATE CACHE RULE DENY test." + table);
        assertThat(rows(alice, "SHOW CACHE RULES")).anyMatch(rule -> rule.startsWith("test." + table + "|DENY"));
        assertThat(hits(() -> execute(sum, sum, "DROP CACHE RULE test." + table)))
                .isZero();
        cached(sum);
        assertThat(hits(() -> execute("CLEAR LAKECACHE RESULT", sum))).isZero();
        assertThat(hits(() -> execute(
                        "ALTER LAKECACHE SET result-cache.min-table-age = '1h'",
                        sum,
                        sum,
                        "ALTER LAKECACHE SET 'result-cache.min-table-age' = 0")))
                .isZero();
        assertThatThrownBy(() -> execute("ALTER LAKECACHE SET result-cache.max-rows = many"))
                .hasMessageContaining("must be a whole number");
        assertThatThrownBy(() -> execute("CACHE SELECT FROM")).hasMessageContaining("line 1");
    }

    @Test
    void badRequestsAreRefused() throws Exception {
        try (HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            Map<HttpRequest.Builder, Integer> requests = Map.of(
                    request("/v1/task"), 404,
                    request("/v1/statement/lakecache/guess"), 404,
                    request("/v1/statement").PUT(HttpRequest.BodyPublishers.noBody()), 405,
                    request("/v1/statement").header("X-Trino-User", "alice").POST(HttpRequest.BodyPublishers.noBody()),
                            400,
                    request("/v1/statement").POST(HttpRequest.BodyPublishers.ofString("SELECT 1")), 401,
                    request("/v1/statement")
                                    .header("Authorization", "Negotiate x")
                                    .POST(HttpRequest.BodyPublishers.ofString("SELECT 1")),
                            403,
                    request("/v1/statement")
                                    .expectContinue(true)
                                    .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[5_000_000])),
                            413);
            for (Map.Entry<HttpRequest.Builder, Integer> request : requests.entrySet()) {
                assertThat(client.send(request.getKey().build(), HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .as("%s", request.getKey().build())
                        .isEqualTo(request.getValue());
            }
        }
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql) ? text(statement.getResultSet()) : List.of();
        }
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + PORT + path));
    }

    private static List<String> text(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            StringJoiner row = new StringJoiner("|");
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getString(column));
            }
            rows.add(row.toString());
        }
        return rows;
    }

    private void execute(String... statements) throws SQLException {
        for (String statement : statements) {
            rows(alice, statement);
        }
    }

    private List<String> cached(String sql) throws SQLException {
        List<String> rows = compare(sql);
        assertThat(hits(() -> compare(sql))).as("hits of %s", sql).isEqualTo(1);
        return rows;
    }

    private List<String> compare(String sql) throws SQLException {
        try (Connection direct = DriverManager.getConnection(
                        "jdbc:trino://" + RUNNER.getCoordinator().getAddress() + "/lake/test", "alice", null);
                ResultSet expected = direct.createStatement().executeQuery(sql);
                ResultSet actual = alice.createStatement().executeQuery(sql)) {
            for (int column = 1; column <= expected.getMetaData().getColumnCount(); column++) {
                assertThat(actual.getMetaData().getColumnLabel(column))
                        .isEqualTo(expected.getMetaData().getColumnLabel(column));
                assertThat(actual.getMetaData().getColumnTypeName(column))
                        .isEqualTo(expected.getMetaData().getColumnTypeName(column));
            }
            List<String> rows = text(actual);
            assertThat(rows).isEqualTo(text(expected));
            return rows;
        }
    }

    private interface Work {
        void run() throws SQLException;
    }

    private static long hits(Work work) throws SQLException {
        long before = TestLake.NODE.counters().get(Counter.RESULT_HITS);
        work.run();
        return TestLake.NODE.counters().get(Counter.RESULT_HITS) - before;
    }
}
