package io.lakecache.trino.scan;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.lakecache.fetch.Warming;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import java.util.List;
import java.util.Optional;

/**
 * Marks a split as part of a warm-up.
 *
 * @param table with {@code columns}, replaces those of the query's own scan
 */
public record SplitWarmup(
        @JsonProperty("warming") Warming warming,
        @JsonProperty("partition") String partition,
        @JsonProperty("table") Optional<ConnectorTableHandle> table,
        @JsonProperty("columns") List<ColumnHandle> columns) {
    /** How the connector metrics that carry a warm-up's report begin. */
    public static String metricPrefix(Warming warming) {
        return "lakecache.warmUp." + warming.id() + ".";
    }

    SplitRequest adapt(SplitRequest request) {
        return table.map(handle -> request.reading(false, request.split(), handle, columns))
                .orElse(request);
    }
}
