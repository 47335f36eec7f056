package io.lakecache.warmup;

import static java.util.Objects.requireNonNull;

import io.lakecache.config.InvalidSettingException;
import io.lakecache.health.HealthSettings;
import io.lakecache.sql.Position;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TablePattern;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The settings of a coordinator or driver.
 *
 * @param administrators if empty, those whom the engine trusts
 * @param adaptiveTimeShare the share of the time in which adaptive warm-ups may run; zero turns them off
 * @param indexLocation for the segments of CLOUD_NATIVE key indexes; empty if there is none
 */
public record WarmupSettings(
        String stateLocation,
        String clusterName,
        Set<String> administrators,
        List<TablePattern> preloadTables,
        List<TablePattern> allowedTables,
        List<TablePattern> deniedTables,
        Duration pollInterval,
        long adaptiveMaxBytes,
        double adaptiveTimeShare,
        String indexLocation,
        HealthSettings health) {
    public static final String STATE_LOCATION = "state-location";
    public static final String CLUSTER_NAME = "cluster-name";
    public static final String ADMINISTRATORS = "administrators";
    public static final String PRELOAD_TABLES = "preload-tables";
    public static final String ALLOWED_TABLES = "allowed-tables";
    public static final String DENIED_TABLES = "denied-tables";
    public static final String POLL_INTERVAL = "warm-up.poll-interval";
    public static final String ADAPTIVE_MAX_SIZE = "adaptive-warm-up.max-size";
    public static final String ADAPTIVE_TIME_SHARE = "adaptive-warm-up.time-share";

    public static final String INDEX_LOCATION = "key-index.location";

    static final Pattern NAME = Pattern.compile("\\w[\\w-]{0,63}");

    public static final WarmupSettings DEFAULT = new WarmupSettings(
            Path.of(System.getProperty("user.home", "."), ".lakecache", "state").toString(),
            "default",
            Set.of(),
            List.of(),
            List.of(),
            List.of(),
            Duration.ofSeconds(5),
            2L << 30,
            0.1,
            "",
            HealthSettings.DEFAULT);

    public WarmupSettings {
        if (stateLocation.isBlank()) {
            throw new InvalidSettingException(STATE_LOCATION, "must be a directory or a URI");
        }
        if (!NAME.matcher(clusterName).matches()) {
            throw new InvalidSettingException(
                    CLUSTER_NAME,
                    "must be up to 64 letters, digits, hyphens and underscores, not '" + clusterName + "'");
        }
        if (pollInterval.toMillis() < 100 || pollInterval.toHours() >= 24) {
            throw new InvalidSettingException(POLL_INTERVAL, "must be at least 100ms and under a day");
        }
        if (adaptiveMaxBytes < 0) {
            throw new InvalidSettingException(ADAPTIVE_MAX_SIZE, "must not be negative");
        }
        if (!(adaptiveTimeShare >= 0 && adaptiveTimeShare <= 1)) {
            throw new InvalidSettingException(ADAPTIVE_TIME_SHARE, "must be from 0 to 1, not " + adaptiveTimeShare);
        }
        clusterName = clusterName.toLowerCase(Locale.ROOT);
    }

    String sharedIndexLocation(Position statement) {
        if (indexLocation.isBlank()) {
            throw statement.error(
                    "A CLOUD_NATIVE index needs the setting " + INDEX_LOCATION + ", such as s3://bucket/indexes");
        }
        return indexLocation.strip().replaceFirst("/+$", "");
    }

    /** Reads the setting {@code key}, which is a list of tables. */
    public static List<TablePattern> patterns(String key, String text) {
        try {
            return TablePattern.parseList(text);
        } catch (StatementException e) {
            throw new InvalidSettingException(key, requireNonNull(e.getMessage()));
        }
    }
}
