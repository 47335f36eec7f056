package io.lakecache.trino;

import static io.lakecache.trino.EndpointTest.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.inject.Key;
import io.trino.plugin.hive.HivePlugin;
import io.trino.server.security.PasswordAuthenticatorManager;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.BasicPrincipal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator with TLS and passwords, whose plain port lets anyone in, over a Hive table. */
class SecureEndpointTest {
    @TempDir
    Path home;

    @Test
    void everyHitIsAuthenticatedAndFilesAreListedAfresh() throws Exception {
        Path keys = home.resolve("keys.p12");
        assertThat(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=localhost",
                                "-ext",
                                "san=dns:localhost",
                                "-keystore",
                                keys.toString(),
                                "-storepass",
                                "secret")
                        .start()
                        .waitFor())
                .isZero();
        int port = EndpointTest.freePort();
        try (TestingTrinoServer server = TestingTrinoServer.builder()
                .setProperties(Map.of(
                        "http-server.https.enabled", "true",
                        "http-server.https.keystore.path", keys.toString(),
                        "http-server.https.keystore.key", "secret",
                        "http-server.authentication.type", "password",
                        "http-server.authentication.allow-insecure-over-http", "true",
                        "password-authenticator.config-files",
                                Files.createFile(home.resolve("passwords.properties"))
                                        .toString()))
                .build()) {
            AtomicReference<String> password = new AtomicReference<>("first");
            server.getInstance(Key.get(PasswordAuthenticatorManager.class)).setAuthenticators((user, given) -> {
                if (!given.equals(password.get())) {
                    throw new AccessDeniedException("Invalid credentials");
                }
                return new BasicPrincipal(user);
            });
            server.installPlugin(new HivePlugin());
            server.installPlugin(new LakecachePlugin("HivePlugin"));
            server.createCatalog(
                    "lake",
                    "lakecache_hive",
                    Map.of(
                            "hive.metastore",
                            "file",
                            "hive.metastore.catalog.dir",
                            "local:///",
                            "fs.local.enabled",
                            "true",
                            "local.location",
                            home.toString(),
                            "lakecache.directories",
                            home.resolve("cache").toString(),
                            "lakecache.endpoint.port",
                            Integer.toString(port)));
            String url =
                    "jdbc:trino://localhost:%d/lake/test?SSL=true&SSLTrustStorePath=%s&SSLTrustStorePassword=secret"
                            .formatted(port, keys);
            try (Connection alice = DriverManager.getConnection(url, "alice", "first")) {
                followsTheFiles(alice);
                password.set("second");
                assertThatThrownBy(() -> rows(alice, "SELECT sum(x) FROM u"))
                        .hasMessageContaining("Authentication failed");
            }
        }
    }

    private void followsTheFiles(Connection alice) throws Exception {
        rows(alice, "CREATE SCHEMA test");
        rows(
                alice,
                "CREATE TABLE u WITH (format = 'TEXTFILE', partitioned_by = ARRAY['id']) AS SELECT * FROM (VALUES (10, 1), (20, 2), (30, 3)) u(x, id)");
        assertThat(cachedSum(alice)).containsExactly("60");
        rows(alice, "DELETE FROM u WHERE id = 1");
        assertThat(cachedSum(alice)).containsExactly("50");
        Path added = Files.writeString(home.resolve("test/u/id=2/added"), "40\n");
        assertThat(rows(alice, "SELECT sum(x) FROM u")).containsExactly("90");
        Files.writeString(added, "41\n");
        assertThat(cachedSum(alice)).containsExactly("91");
    }

    private List<String> cachedSum(Connection alice) throws Exception {
        try (Stream<Path> files = Files.walk(home.resolve("test"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
            }
        }
        rows(alice, "SELECT sum(x) FROM u");
        assertThat(rows(alice, "EXPLAIN SELECT sum(x) FROM u").getFirst()).startsWith("Lakecache result: hit");
        return rows(alice, "SELECT sum(x) FROM u");
    }
}
