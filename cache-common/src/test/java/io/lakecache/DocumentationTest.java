package io.lakecache;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.config.NodeSettings;
import io.lakecache.table.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DocumentationTest {
    @TempDir
    Path directory;

    @Test
    void everyStatisticIsExplained() throws IOException {
        String page = Files.readString(Path.of("../docs/monitoring.md"));
        assertThat(statistics())
                .allSatisfy(name -> assertThat(page)
                        .containsAnyOf("`" + name + "`", "`" + name.substring(name.indexOf('.')) + "`"));
    }

    @Test
    void everyTableIsListedWithItsColumns() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("../docs/sql.md"));
        assertThat(Stream.of(Shape.TABLES, Shape.REPORTS, List.of(Shape.CACHE_USAGE, Shape.CACHE_STATISTICS))
                        .flatMap(List::stream))
                .allSatisfy(shape -> assertThat(lines)
                        .filteredOn(line -> line.startsWith("| [`" + shape.tableName() + "`]"))
                        .singleElement()
                        .asString()
                        .containsIgnoringCase(String.join(
                                ", ",
                                shape.columns().stream().map(Shape.Column::name).toList())));
    }

    @Test
    void theDashboardAsksOnlyForStatisticsThatExist() throws IOException {
        Set<String> statistics = statistics();
        assertThat(Pattern.compile("lakecache_(\\w+)")
                        .matcher(Files.readString(Path.of("../etc/grafana/lakecache.json")))
                        .results())
                .isNotEmpty()
                .allSatisfy(metric ->
                        assertThat(statistics).contains(metric.group(1).replace('_', '.')));
    }

    private Set<String> statistics() {
        try (NodeCache cache = NodeCache.acquire(new NodeSettings(List.of(directory), 4096, Map.of()))) {
            return cache.statistics().keySet();
        }
    }
}
