package io.lakecache.trino.config;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.configuration.ConfigSecuritySensitive;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.lakecache.health.HealthSettings;
import io.lakecache.warmup.WarmupSettings;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The {@code lakecache.} properties that only the coordinator uses. */
// In Trino 476, @Config is declared as a qualifier.
@SuppressWarnings("UnnecessaryQualifier")
public final class WarmupConfig {
    public static final String JDBC_URL = LakecacheConfig.PREFIX + "warm-up.jdbc-url";

    private static final String PREFIX = LakecacheConfig.PREFIX;
    private static final WarmupSettings DEFAULT = WarmupSettings.DEFAULT;

    private String stateLocation = DEFAULT.stateLocation();
    private String clusterName = DEFAULT.clusterName();
    private Set<String> administrators = Set.of();
    private String preloadTables = "";
    private String allowedTables = "";
    private String deniedTables = "";
    private Duration pollInterval = new Duration((double) DEFAULT.pollInterval().toSeconds(), TimeUnit.SECONDS);
    private DataSize adaptiveMaxSize = DataSize.succinctBytes(DEFAULT.adaptiveMaxBytes());
    private double adaptiveTimeShare = DEFAULT.adaptiveTimeShare();
    private String indexLocation = "";
    private DataSize smallFileSize = DataSize.succinctBytes(DEFAULT.health().smallFileBytes());
    private int delayScore;
    private int refuseScore;
    private Optional<String> jdbcUrl = Optional.empty();
    private Optional<String> user = Optional.empty();
    private Optional<String> password = Optional.empty();

    public WarmupSettings toSettings() {
        return new WarmupSettings(
                stateLocation,
                clusterName,
                administrators,
                WarmupSettings.patterns(WarmupSettings.PRELOAD_TABLES, preloadTables),
                WarmupSettings.patterns(WarmupSettings.ALLOWED_TABLES, allowedTables),
                WarmupSettings.patterns(WarmupSettings.DENIED_TABLES, deniedTables),
                java.time.Duration.ofMillis(pollInterval.toMillis()),
                adaptiveMaxSize.toBytes(),
                adaptiveTimeShare,
                indexLocation,
                new HealthSettings(smallFileSize.toBytes(), delayScore, refuseScore));
    }

    public String getStateLocation() {
        return stateLocation;
    }

    @Config(PREFIX + WarmupSettings.STATE_LOCATION)
    @ConfigDescription("Where tasks, preload lists and rules are kept: a directory or a URI")
    public WarmupConfig setStateLocation(String value) {
        stateLocation = value;
        return this;
    }

    public String getIndexLocation() {
        return indexLocation;
    }

    @Config(PREFIX + WarmupSettings.INDEX_LOCATION)
    @ConfigDescription("Where the segments of CLOUD_NATIVE key indexes are kept")
    public WarmupConfig setIndexLocation(String value) {
        indexLocation = value;
        return this;
    }

    public String getClusterName() {
        return clusterName;
    }

    @Config(PREFIX + WarmupSettings.CLUSTER_NAME)
    @ConfigDescription("Tells clusters with one state location apart")
    public WarmupConfig setClusterName(String value) {
        clusterName = value;
        return this;
    }

    public Set<String> getAdministrators() {
        return administrators;
    }

    @Config(PREFIX + WarmupSettings.ADMINISTRATORS)
    @ConfigDescription("The only users who may clear caches, and change preload lists and rules")
    public WarmupConfig setAdministrators(Set<String> value) {
        administrators = Set.copyOf(value);
        return this;
    }

    public String getPreloadTables() {
        return preloadTables;
    }

    @Config(PREFIX + WarmupSettings.PRELOAD_TABLES)
    @ConfigDescription("Tables to keep warm, such as sales.*,public.dim_date")
    public WarmupConfig setPreloadTables(String value) {
        preloadTables = value;
        return this;
    }

    public String getAllowedTables() {
        return allowedTables;
    }

    @Config(PREFIX + WarmupSettings.ALLOWED_TABLES)
    @ConfigDescription("Exceptions to the denied tables")
    public WarmupConfig setAllowedTables(String value) {
        allowedTables = value;
        return this;
    }

    public String getDeniedTables() {
        return deniedTables;
    }

    @Config(PREFIX + WarmupSettings.DENIED_TABLES)
    @ConfigDescription("Tables that are never cached")
    public WarmupConfig setDeniedTables(String value) {
        deniedTables = value;
        return this;
    }

    public Duration getPollInterval() {
        return pollInterval;
    }

    @Config(PREFIX + WarmupSettings.POLL_INTERVAL)
    @ConfigDescription("How often watched tables and the state are checked for changes")
    public WarmupConfig setPollInterval(Duration value) {
        pollInterval = value;
        return this;
    }

    public DataSize getAdaptiveMaxSize() {
        return adaptiveMaxSize;
    }

    @Config(PREFIX + WarmupSettings.ADAPTIVE_MAX_SIZE)
    @ConfigDescription("What each node may read to learn one hot filter after a commit")
    public WarmupConfig setAdaptiveMaxSize(DataSize value) {
        adaptiveMaxSize = value;
        return this;
    }

    public double getAdaptiveTimeShare() {
        return adaptiveTimeShare;
    }

    @Config(PREFIX + WarmupSettings.ADAPTIVE_TIME_SHARE)
    @ConfigDescription("The share of the time in which adaptive warm-ups may run")
    public WarmupConfig setAdaptiveTimeShare(double value) {
        adaptiveTimeShare = value;
        return this;
    }

    public DataSize getSmallFileSize() {
        return smallFileSize;
    }

    @Config(PREFIX + HealthSettings.SMALL_FILE_SIZE)
    @ConfigDescription("A smaller data file counts toward the health score")
    public WarmupConfig setSmallFileSize(DataSize value) {
        smallFileSize = value;
        return this;
    }

    public int getDelayScore() {
        return delayScore;
    }

    @Config(PREFIX + HealthSettings.DELAY_SCORE)
    @ConfigDescription("Writes to a partition with a higher health score are delayed")
    public WarmupConfig setDelayScore(int value) {
        delayScore = value;
        return this;
    }

    public int getRefuseScore() {
        return refuseScore;
    }

    @Config(PREFIX + HealthSettings.REFUSE_SCORE)
    @ConfigDescription("Writes to a partition with a higher health score are refused")
    public WarmupConfig setRefuseScore(int value) {
        refuseScore = value;
        return this;
    }

    public Optional<String> getJdbcUrl() {
        return jdbcUrl;
    }

    @Config(JDBC_URL)
    @ConfigDescription("How warm-ups reach this coordinator")
    @ConfigSecuritySensitive
    public WarmupConfig setJdbcUrl(@Nullable String value) {
        jdbcUrl = Optional.ofNullable(value);
        return this;
    }

    public Optional<String> getUser() {
        return user;
    }

    @Config(PREFIX + "warm-up.user")
    @ConfigDescription("The account that warm-ups log in with, to impersonate their owners")
    public WarmupConfig setUser(@Nullable String value) {
        user = Optional.ofNullable(value);
        return this;
    }

    public Optional<String> getPassword() {
        return password;
    }

    @Config(PREFIX + "warm-up.password")
    @ConfigDescription("That account's password")
    @ConfigSecuritySensitive
    public WarmupConfig setPassword(@Nullable String value) {
        password = Optional.ofNullable(value);
        return this;
    }
}
