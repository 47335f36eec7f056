package io.lakecache.spark.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.NodeCache;
import io.lakecache.spark.LakecachePlugin;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "blockCache.maxSise, 1g",
        "block-cache.max-size, 1g",
        "blockCache.maxSize, lots",
        "blockCache.pageSize, 1g",
        "rowCache.maxMemory, 1t",
        "rowCache.enabled, maybe",
        "predicateCache.minRuns, 0",
        "clusterName, ../up",
        "preloadTables, a b",
        "warmUp.pollInterval, often",
        "directories, /dev/null/cache"
    })
    void aBadSettingIsNamed(String key, String value) {
        SparkConf conf = new SparkConf(false)
                .set("spark.lakecache.directories", directory.toString())
                .set("spark.lakecache." + key, value);
        assertThatThrownBy(() -> Settings.openCache(conf)).hasMessageContaining("spark.lakecache." + key);
    }

    @Test
    void theManualListsEverySettingAndNoOther() throws IOException {
        assertThat(Files.readAllLines(Path.of("../docs/configuration.md")).stream()
                        .filter(line -> line.startsWith("| `") && !line.contains("Trino only"))
                        .flatMap(line -> Stream.of(
                                line.split("\\|")[1].replaceAll("[` ]", "").split(","))))
                .containsExactlyInAnyOrderElementsOf(Settings.NAMES.keySet());
    }

    @Test
    void theSampleIsValid() throws IOException {
        Properties sample = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of("../etc/spark/spark-defaults.conf"))) {
            sample.load(reader);
        }
        assertThat(sample).containsEntry("spark.plugins", LakecachePlugin.class.getName());
        SparkConf conf = new SparkConf(false);
        sample.forEach((key, value) -> conf.set((String) key, (String) value));
        try (NodeCache cache = Settings.openCache(conf.set("spark.lakecache.directories", directory.toString()))) {
            assertThat(cache.statistics()).containsEntry("blockCache.diskMaxBytes", 200L << 30);
        }
    }

    @Test
    void rotatingCredentialsShareAScopeButNotAnIdentity() {
        StorageRights first = rights("fs.s3a.endpoint", "one", "fs.s3a.session.token", "a");
        StorageRights second = rights("fs.s3a.endpoint", "one", "fs.s3a.session.token", "b");
        assertThat(second.scope()).isEqualTo(first.scope());
        assertThat(second.identity()).isNotEqualTo(first.identity());
        assertThat(rights("fs.s3a.endpoint", "two", "fs.s3a.session.token", "a").scope())
                .isNotEqualTo(first.scope());
        assertThat(first.scope().confidential()).isFalse();
        assertThat(rights("fs.s3a.endpoint", "one", "fs.s3a.bucket.b.encryption.algorithm", "SSE-C")
                        .scope()
                        .confidential())
                .isTrue();
    }

    private static StorageRights rights(String key, String value, String otherKey, String otherValue) {
        return StorageRights.of(Map.of(key, value, otherKey, otherValue).entrySet());
    }
}
