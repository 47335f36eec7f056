package io.lakecache.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import io.lakecache.testing.sql.TrinoSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A hit never widens access: under Trino's file-based rules, with S3 credentials for each user, and on encrypted tables. */
class AccessIT {
    private static final String MARK = "plain-text-";
    private static final String ROWS =
            " AS SELECT n id, '" + MARK + "' || CAST(n AS varchar) s FROM UNNEST(sequence(1, 10000)) t(n)";
    private static final String FILTERED = "SELECT count(*), max(s) FROM %s WHERE id %% 1000 = 777";
    private static final List<List<String>> ALL = List.of(List.of("10", MARK + "9777"));
    private static final byte[] KEY = "a key of exactly thirty-two byte".getBytes(ISO_8859_1);

    private static Sandbox sandbox;
    private static SqlSession admin;

    @BeforeAll
    static void start() throws Exception {
        sandbox = TestSandbox.create("access");
        sandbox.storage().keepInMemory();
        Path rules = write("rules.json", """
                {"catalogs": [{"user": "sandbox", "allow": "owner"}, {"allow": "read-only"}],
                 "procedures": [{"user": "sandbox", "privileges": ["EXECUTE"]}],
                 "functions": [{"user": "sandbox", "privileges": ["EXECUTE"]}],
                 "tables": [
                   {"user": "sandbox", "privileges": ["OWNERSHIP", "SELECT", "INSERT"]},
                   {"schema": "system", "privileges": ["SELECT"]},
                   {"user": "filtered", "privileges": ["SELECT"], "filter": "id < 5000"},
                   {"user": "masked", "privileges": ["SELECT"], "columns": [{"name": "s", "mask": "'hidden'"}]},
                   {"user": "alice|bob", "privileges": ["SELECT"]}]}""");
        Path control = write("access.properties", "access-control.name=file\nsecurity.config-file=" + rules);
        sandbox.start(new Sandbox.Options(
                0,
                Map.of("lakecache.predicate-cache.min-runs", "1"),
                Map.of("catalog.management", "dynamic", "access-control.config-files", control.toString())));
        admin = sandbox.trino();
        admin.require("CREATE SCHEMA lake.it");
        admin.require("CREATE TABLE lake.it.open" + ROWS);
    }

    @AfterAll
    static void stop() throws Exception {
        try (SqlSession _ = admin) {
            sandbox.stop();
        }
    }

    @Test
    void fileBasedRulesApplyToHitsAndToOurTablesAndProcedures() throws IOException {
        String query = FILTERED.formatted("lake.it.open");
        for (String url : List.of(sandbox.jdbcUrl(), sandbox.endpointUrl())) {
            assertRepeats(url, "alice", query, ALL);
            assertRepeats(url, "filtered", query, List.of(List.of("5", MARK + "777")));
            assertRepeats(url, "masked", query, List.of(List.of("10", "hidden")));
            assertThat(errorOf(url, "stranger", query)).contains("Access Denied");
        }
        assertThat(statistic(admin, "lake", "rowCache.hits")).isPositive();
        assertThat(statistic(admin, "lake", "resultCache.hits")).isGreaterThanOrEqualTo(3);

        String filters = "SELECT count(*) > 0 FROM lake.system.cache_filters WHERE filter_text LIKE '%777%'";
        assertRepeats(sandbox.jdbcUrl(), "alice", filters, List.of(List.of("true")));
        assertRepeats(sandbox.jdbcUrl(), "stranger", filters, List.of(List.of("false")));
        for (String statement : List.of(
                "CLEAR LAKECACHE",
                "CREATE CACHE RULE DENY it.*",
                "ALTER VCLUSTER DEFAULT SET PRELOAD_TABLES='it.*'",
                "ALTER LAKECACHE SET row-cache.max-size = 1GB")) {
            assertThat(errorOf(sandbox.endpointUrl(), "alice", statement)).contains("Access Denied");
        }
        assertThat(pagesWithPlainText("trino-coordinator/lakecache"))
                .as("what encrypted tables must not have")
                .isPositive();
        admin.require("CALL lake.system.clear_cache()");
    }

    @Test
    void whatOneUsersS3CredentialsFetchedIsRefusedToAnother() throws Exception {
        Path mapping = write("mapping.json", """
                {"mappings": [{"user": "bob", "accessKey": "sandbox", "secretKey": "wrong"}, {"accessKey": "sandbox", "secretKey": "sandbox"}]}""");
        admin.require(sandbox.createCatalog(
                "mapped",
                "lake",
                Map.of("s3.security-mapping.enabled", "true", "s3.security-mapping.config-file", mapping.toString())));
        String query = FILTERED.formatted("mapped.it.open");
        for (String url : List.of(sandbox.jdbcUrl(), sandbox.endpointUrl())) {
            assertRepeats(url, "alice", query, ALL);
            assertThat(errorOf(url, "bob", query)).isNotNull();
        }
        assertThat(statistic(admin, "mapped", "rowCache.hits")).isPositive();
    }

    @Test
    void whatACustomersKeyDecryptsStaysOffTheDiskOnBothEngines() throws Exception {
        String key = Base64.getEncoder().encodeToString(KEY);
        admin.require(sandbox.createCatalog(
                "keyed",
                "lake",
                Map.of("s3.sse.type", "CUSTOMER", "s3.sse.customer-key", key, "iceberg.compression-codec", "NONE")));
        admin.require("CREATE TABLE keyed.it.secret" + ROWS);
        assertRepeats(sandbox.jdbcUrl(), "alice", FILTERED.formatted("keyed.it.secret"), ALL);
        assertThat(statistic(admin, "keyed", "rowCache.hits")).isPositive();
        assertThat(errorOf(sandbox.jdbcUrl(), "alice", FILTERED.formatted("lake.it.secret")))
                .as("without the key")
                .isNotNull();

        Map<String, String> settings = new HashMap<>(Map.of(
                "spark.lakecache.predicateCache.minRuns",
                "1",
                "spark.sql.catalog.lake.s3.sse.type",
                "custom",
                "spark.sql.catalog.lake.s3.sse.key",
                key,
                "spark.sql.catalog.lake.s3.sse.md5",
                Base64.getEncoder()
                        .encodeToString(MessageDigest.getInstance("MD5").digest(KEY))));
        settings.putAll(sandbox.spark().encryptingCatalog("vault"));
        try (SqlSession spark = sandbox.spark().lakecache(settings)) {
            spark.require("CREATE NAMESPACE vault.it");
            spark.require("""
                    CREATE TABLE vault.it.secret USING iceberg TBLPROPERTIES ('format-version' = '3', 'encryption.key-id' = 'k', 'write.parquet.compression-codec' = 'uncompressed')
                    AS SELECT id, '%s' || id s FROM range(1, 10001)""".formatted(MARK));
            for (String table : List.of("lake.it.secret", "vault.it.secret")) {
                for (String results : List.of("false", "false", "true", "true")) {
                    spark.require("SET spark.lakecache.resultCache.enabled = " + results);
                    assertThat(spark.require(FILTERED.formatted(table)).rows()).isEqualTo(ALL);
                }
            }
            assertThat(statistic(spark, "lakecache", "rowCache.hits")).isPositive();
            assertThat(statistic(spark, "lakecache", "resultCache.hits")).isEqualTo(2);
        }
        assertThat(pagesWithPlainText("trino-coordinator/lakecache-keyed") + pagesWithPlainText("spark"))
                .isZero();
    }

    private static void assertRepeats(String url, String user, String query, List<List<String>> expected) {
        try (SqlSession session = new TrinoSession(url, user)) {
            Collections.nCopies(2, query)
                    .forEach(again ->
                            assertThat(session.require(again).rows()).as(user).isEqualTo(expected));
        }
    }

    private static String errorOf(String url, String user, String statement) {
        try (SqlSession session = new TrinoSession(url, user)) {
            return session.execute(statement).error();
        }
    }

    private static long statistic(SqlSession session, String catalog, String name) {
        return Long.parseLong(session.require(
                        "SELECT sum(value) FROM %s.system.cache_statistics WHERE name = '%s'".formatted(catalog, name))
                .value());
    }

    private static long pagesWithPlainText(String cache) throws IOException {
        long found = 0;
        try (Stream<Path> files = Files.walk(sandbox.layout().cache().resolve(cache))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                found += Files.readString(file, ISO_8859_1).contains(MARK) ? 1 : 0;
            }
        }
        return found;
    }

    private static Path write(String name, String text) throws IOException {
        return Files.writeString(
                Files.createDirectories(sandbox.layout().home()).resolve(name), text);
    }
}
