package io.lakecache.trino.config;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.lakecache.config.InvalidSettingException;
import io.lakecache.result.ResultSettings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The properties of the endpoint and its result cache. The limits are text, read as when a statement sets them. */
// In Trino 476, @Config is declared as a qualifier.
@SuppressWarnings("UnnecessaryQualifier")
public final class ResultConfig {
    public static final String PORT = "endpoint.port";

    private final Map<String, String> limits = new HashMap<>();
    private @Nullable Integer port;

    public ResultSettings toSettings() {
        ResultSettings settings = ResultSettings.DEFAULT;
        for (Map.Entry<String, String> limit : limits.entrySet()) {
            settings = settings.with(limit.getKey(), limit.getValue());
        }
        return settings;
    }

    public Optional<Integer> getPort() {
        return Optional.ofNullable(port);
    }

    @Config(LakecacheConfig.PREFIX + PORT)
    @ConfigDescription("The coordinator's port for clients whose results are cached")
    public ResultConfig setPort(int value) {
        if (value < 1 || value > 65_535) {
            throw new InvalidSettingException(PORT, "must be from 1 to 65535, not " + value);
        }
        port = value;
        return this;
    }

    public @Nullable String getMaxEntries() {
        return limits.get(ResultSettings.MAX_ENTRIES);
    }

    @Config(LakecacheConfig.PREFIX + ResultSettings.MAX_ENTRIES)
    @ConfigDescription("The most results to keep")
    public ResultConfig setMaxEntries(String value) {
        return set(ResultSettings.MAX_ENTRIES, value);
    }

    public @Nullable String getMaxRows() {
        return limits.get(ResultSettings.MAX_ROWS);
    }

    @Config(LakecacheConfig.PREFIX + ResultSettings.MAX_ROWS)
    @ConfigDescription("The most rows of a result that is kept")
    public ResultConfig setMaxRows(String value) {
        return set(ResultSettings.MAX_ROWS, value);
    }

    public @Nullable String getMaxSize() {
        return limits.get(ResultSettings.MAX_SIZE);
    }

    @Config(LakecacheConfig.PREFIX + ResultSettings.MAX_SIZE)
    @ConfigDescription("The largest result that is kept")
    public ResultConfig setMaxSize(String value) {
        return set(ResultSettings.MAX_SIZE, value);
    }

    public @Nullable String getExpiry() {
        return limits.get(ResultSettings.EXPIRY);
    }

    @Config(LakecacheConfig.PREFIX + ResultSettings.EXPIRY)
    @ConfigDescription("How long a result is kept")
    public ResultConfig setExpiry(String value) {
        return set(ResultSettings.EXPIRY, value);
    }

    public @Nullable String getMinTableAge() {
        return limits.get(ResultSettings.MIN_TABLE_AGE);
    }

    @Config(LakecacheConfig.PREFIX + ResultSettings.MIN_TABLE_AGE)
    @ConfigDescription("How long after a table's last write its results are first kept")
    public ResultConfig setMinTableAge(String value) {
        return set(ResultSettings.MIN_TABLE_AGE, value);
    }

    private ResultConfig set(String key, String value) {
        limits.put(key, value);
        return this;
    }
}
