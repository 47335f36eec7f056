package io.lakecache.trino.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigPropertyMetadata;
import io.airlift.configuration.ConfigurationFactory;
import io.airlift.configuration.ConfigurationLoader;
import io.airlift.configuration.testing.ConfigAssertions;
import io.airlift.units.DataSize;
import io.lakecache.config.Admission;
import io.lakecache.config.Budget;
import io.lakecache.health.HealthSettings;
import io.lakecache.result.ResultSettings;
import io.lakecache.sql.TablePattern;
import io.lakecache.warmup.WarmupSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LakecacheConfigTest {
    @Test
    void everyPropertyMapsToItsSetting() {
        Map<String, String> properties = Map.ofEntries(
                Map.entry("lakecache.directories", "/a, /b"),
                Map.entry("lakecache.shared-cache.location", "s3://shared"),
                Map.entry("lakecache.block-cache.enabled", "false"),
                Map.entry("lakecache.block-cache.max-size", "1MB"),
                Map.entry("lakecache.block-cache.max-memory", "2MB"),
                Map.entry("lakecache.block-cache.page-size", "64kB"),
                Map.entry("lakecache.predicate-cache.enabled", "false"),
                Map.entry("lakecache.predicate-cache.max-size", "3MB"),
                Map.entry("lakecache.predicate-cache.max-memory", "4MB"),
                Map.entry("lakecache.predicate-cache.min-runs", "3"),
                Map.entry("lakecache.predicate-cache.max-selectivity", "0.5"),
                Map.entry("lakecache.result-cache.enabled", "false"),
                Map.entry("lakecache.result-cache.max-memory", "7MB"),
                Map.entry("lakecache.metadata-cache.max-memory", "10MB"),
                Map.entry("lakecache.key-index.enabled", "false"),
                Map.entry("lakecache.key-index.max-size", "8MB"),
                Map.entry("lakecache.key-index.max-memory", "9MB"),
                Map.entry("lakecache.disk.min-free", "11MB"),
                Map.entry("lakecache.disk.max-write-per-query", "12MB"),
                Map.entry("lakecache.row-cache.enabled", "false"),
                Map.entry("lakecache.row-cache.max-size", "5MB"),
                Map.entry("lakecache.row-cache.max-memory", "6MB"));
        LakecacheConfig config = new ConfigurationFactory(properties).build(LakecacheConfig.class);
        // Fails for a property that the map leaves out.
        ConfigAssertions.assertFullMapping(properties, config);

        assertThat(config.toAdmission()).isEqualTo(new Admission(3, 0.5));
        assertThat(config.toNodeSettings().directories()).containsExactly(Path.of("/a"), Path.of("/b"));
        assertThat(config.toNodeSettings().pageSizeBytes()).isEqualTo(64 << 10);
        for (Budget budget : Budget.values()) {
            assertThat(config.toNodeSettings().bytes(budget))
                    .isEqualTo(DataSize.valueOf(properties.get("lakecache." + budget.key()))
                            .toBytes());
        }
    }

    @Test
    void everyWarmUpPropertyMapsToItsSetting() {
        Map<String, String> properties = Map.ofEntries(
                Map.entry("lakecache.state-location", "/state"),
                Map.entry("lakecache.cluster-name", "BI"),
                Map.entry("lakecache.administrators", "a, b"),
                Map.entry("lakecache.preload-tables", "p.*"),
                Map.entry("lakecache.allowed-tables", "a.*"),
                Map.entry("lakecache.denied-tables", "d.*"),
                Map.entry("lakecache.warm-up.poll-interval", "1m"),
                Map.entry("lakecache.adaptive-warm-up.max-size", "1MB"),
                Map.entry("lakecache.adaptive-warm-up.time-share", "0.5"),
                Map.entry("lakecache.warm-up.jdbc-url", "jdbc:trino://127.0.0.1:1"),
                Map.entry("lakecache.key-index.location", "s3://indexes"),
                Map.entry("lakecache.table-health.small-file-size", "1kB"),
                Map.entry("lakecache.table-health.delay-score", "2"),
                Map.entry("lakecache.table-health.refuse-score", "3"),
                Map.entry("lakecache.warm-up.user", "u"),
                Map.entry("lakecache.warm-up.password", "p"));
        WarmupConfig config = new ConfigurationFactory(properties).build(WarmupConfig.class);
        ConfigAssertions.assertFullMapping(properties, config);
        assertThat(config.toSettings())
                .isEqualTo(new WarmupSettings(
                        "/state",
                        "bi",
                        Set.of("a", "b"),
                        TablePattern.parseList("p.*"),
                        TablePattern.parseList("a.*"),
                        TablePattern.parseList("d.*"),
                        Duration.ofMinutes(1),
                        1 << 20,
                        0.5,
                        "s3://indexes",
                        new HealthSettings(1024, 2, 3)));
        assertThat(new WarmupConfig().toSettings()).isEqualTo(WarmupSettings.DEFAULT);
    }

    @Test
    void everyResultPropertyMapsToItsSetting() {
        Map<String, String> properties = Map.of(
                "lakecache.endpoint.port",
                "8081",
                "lakecache.result-cache.max-entries",
                "5",
                "lakecache.result-cache.max-rows",
                "6",
                "lakecache.result-cache.max-result-size",
                "7kB",
                "lakecache.result-cache.expiry",
                "8m",
                "lakecache.result-cache.min-table-age",
                "9s");
        ResultConfig config = new ConfigurationFactory(properties).build(ResultConfig.class);
        ConfigAssertions.assertFullMapping(properties, config);
        assertThat(config.toSettings())
                .isEqualTo(new ResultSettings(true, 5, 6, 7 << 10, Duration.ofMinutes(8), Duration.ofSeconds(9)));
    }

    @Test
    void defaultsAreTheDocumentedOnes() {
        LakecacheConfig config = new LakecacheConfig();
        assertThat(List.of(config.isBlockCacheEnabled(), config.isPredicateCacheEnabled(), config.isRowCacheEnabled()))
                .containsOnly(true);
        assertThat(config.toAdmission()).isEqualTo(new Admission(2, 0.1));
        assertThat(Stream.of(
                                config.getBlockCacheMaxSize(),
                                config.getPredicateCacheMaxSize(),
                                config.getRowCacheMaxSize(),
                                config.getPageSize())
                        .map(DataSize::toString))
                .containsExactly("10GB", "256MB", "2GB", "1MB");
    }

    @Test
    void theManualListsEveryPropertyAndNoOther() throws IOException {
        Stream<String> properties = Stream.of(LakecacheConfig.class, WarmupConfig.class, ResultConfig.class)
                .flatMap(type -> Stream.of(type.getMethods()))
                .flatMap(method -> Stream.ofNullable(method.getAnnotation(Config.class)))
                .map(property -> property.value().substring(LakecacheConfig.PREFIX.length()));
        assertThat(Files.readAllLines(Path.of("../docs/configuration.md")).stream()
                        .filter(line -> line.startsWith("| `") && !line.contains("Spark only"))
                        .flatMap(line -> Stream.of(
                                line.split("\\|")[1].replaceAll("[` ]", "").split(","))))
                .containsExactlyInAnyOrderElementsOf(properties.toList());
    }

    @Test
    void theSampleCatalogsAreValid() throws IOException {
        try (Stream<Path> samples = Files.list(Path.of("../etc/trino/catalog"))) {
            assertThat(samples).isNotEmpty().allSatisfy(sample -> {
                Map<String, String> ours = Maps.filterKeys(
                        ConfigurationLoader.loadPropertiesFrom(sample.toString()),
                        key -> key.startsWith(LakecacheConfig.PREFIX));
                ConfigurationFactory factory = new ConfigurationFactory(ours);
                assertThat(factory.build(LakecacheConfig.class).toNodeSettings().directories())
                        .isNotEmpty();
                assertThat(factory.getUsedProperties())
                        .extracting(ConfigPropertyMetadata::name)
                        .containsAll(ours.keySet());
            });
        }
    }
}
