package io.lakecache.trino.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.airlift.slice.Slices;
import io.lakecache.NodeCache;
import io.lakecache.config.NodeSettings;
import io.lakecache.store.WriteAllowance;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.memory.MemoryInputFile;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogFilesTest {
    private static final Location FILE = Location.of("s3://bucket/t/3f2b8c1e-0a4d-4c6e-9b7a-5d1e2f3a4b5c.parquet");

    @TempDir
    Path directory;

    private NodeCache cache;
    private int sourceOpens;

    @BeforeEach
    void start() {
        cache = NodeCache.acquire(new NodeSettings(List.of(directory), 4096, Map.of()));
    }

    @AfterEach
    void stop() {
        cache.close();
    }

    @Test
    void whatOneUsersCredentialsFetchedIsRefusedToAnother() {
        CatalogFiles files = files(Map.of("iceberg.rest-catalog.vended-credentials-enabled", "TRUE"));
        assertThat(read(files, "alice", allowed("secret"))).isEqualTo("secret");
        sourceOpens = 0;
        assertThat(read(files, "alice", allowed("secret"))).isEqualTo("secret");
        assertThat(sourceOpens).as("alice was checked already").isZero();
        assertThatThrownBy(() -> read(files, "bob", refused())).hasMessageContaining("Access denied");
        assertThatThrownBy(() -> files.version(refused()))
                .as("a read without a known user")
                .hasMessageContaining("Access denied");
    }

    @Test
    void catalogsShareFilesOnlyWithTheSameEndpointAndCredentials() {
        assertThat(read(files(Map.of("s3.endpoint", "one", "iceberg.file-format", "ORC")), "alice", allowed("first!")))
                .isEqualTo("first!");
        assertThat(read(files(Map.of("s3.endpoint", "one")), "bob", refused())).isEqualTo("first!");
        assertThat(read(files(Map.of("s3.endpoint", "two")), "alice", allowed("second")))
                .isEqualTo("second");
        assertThatThrownBy(() ->
                        read(files(Map.of("s3.endpoint", "one", "s3.aws-access-key", "other")), "alice", refused()))
                .hasMessageContaining("Access denied");
    }

    @Test
    void customerKeysKeepDataOffTheDisk() throws IOException {
        Path mapping =
                Files.writeString(directory.resolve("mapping.json"), "{\"mappings\": [{\"sseCustomerKey\": \"k\"}]}");
        assertThat(StorageRights.of(Map.of("s3.sse.customer-key", "k")).scope().confidential())
                .isTrue();
        assertThat(StorageRights.of(Map.of("s3.security-mapping.config-file", mapping.toString()))
                        .scope()
                        .confidential())
                .isTrue();
        assertThat(StorageRights.of(Map.of("s3.sse.type", "KMS")).scope().confidential())
                .isFalse();
    }

    private CatalogFiles files(Map<String, String> properties) {
        return new CatalogFiles(cache, StorageRights.of(properties), true, true);
    }

    private String read(CatalogFiles files, String user, TrinoInputFile file) {
        return new ReadContext(true, ConnectorIdentity.ofUser(user), cache.counters(), WriteAllowance.UNLIMITED)
                .call(() -> {
                    try (TrinoInput input = files.cacheInput(file, "ignored")) {
                        return input.readFully(0, 6).toStringUtf8();
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }

    private TrinoInputFile allowed(String content) {
        return file(() -> new MemoryInputFile(FILE, Slices.utf8Slice(content)).newInput());
    }

    private TrinoInputFile refused() {
        return file(() -> {
            throw new IOException("Access denied");
        });
    }

    private TrinoInputFile file(Callable<TrinoInput> open) {
        return (TrinoInputFile) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TrinoInputFile.class},
                (_, method, _) -> switch (method.getName()) {
                    case "location" -> FILE;
                    case "length" -> 6L;
                    case "newInput" -> {
                        sourceOpens++;
                        yield open.call();
                    }
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }
}
