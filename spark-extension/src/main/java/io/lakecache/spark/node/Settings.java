package io.lakecache.spark.node;

import static java.util.Objects.requireNonNull;

import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.config.Budget;
import io.lakecache.config.InvalidSettingException;
import io.lakecache.config.NodeSettings;
import io.lakecache.health.HealthSettings;
import io.lakecache.result.ResultSettings;
import io.lakecache.sql.TablePattern;
import io.lakecache.state.StateFiles;
import io.lakecache.store.SharedTier;
import io.lakecache.warmup.WarmupSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The {@code spark.lakecache.} settings: those of Trino, in camel case. */
public final class Settings {
    public static final String PREFIX = "spark.lakecache.";

    private static final String BLOCK_CACHE = "block-cache.enabled";
    private static final String PREDICATE_CACHE = "predicate-cache.enabled";
    private static final String ROW_CACHE = "row-cache.enabled";
    private static final String RESULT_CACHE = ResultSettings.ENABLED;
    private static final String KEY_INDEX = "key-index.enabled";
    private static final String SCHEMES = "block-cache.schemes";
    private static final Pattern HYPHEN = Pattern.compile("-(.)");
    /** Spark's name for each key. */
    static final Map<String, String> NAMES = Stream.concat(
                    Stream.of(
                            BLOCK_CACHE,
                            PREDICATE_CACHE,
                            ROW_CACHE,
                            RESULT_CACHE,
                            KEY_INDEX,
                            WarmupSettings.INDEX_LOCATION,
                            SharedTier.LOCATION,
                            HealthSettings.SMALL_FILE_SIZE,
                            HealthSettings.DELAY_SCORE,
                            HealthSettings.REFUSE_SCORE,
                            SCHEMES,
                            NodeSettings.DIRECTORIES,
                            NodeSettings.PAGE_SIZE,
                            Admission.MIN_RUNS,
                            Admission.MAX_SELECTIVITY,
                            WarmupSettings.STATE_LOCATION,
                            WarmupSettings.CLUSTER_NAME,
                            WarmupSettings.ADMINISTRATORS,
                            WarmupSettings.PRELOAD_TABLES,
                            WarmupSettings.ALLOWED_TABLES,
                            WarmupSettings.DENIED_TABLES,
                            WarmupSettings.POLL_INTERVAL,
                            WarmupSettings.ADAPTIVE_MAX_SIZE,
                            WarmupSettings.ADAPTIVE_TIME_SHARE),
                    Stream.concat(
                            ResultSettings.LIMITS.stream(),
                            Stream.of(Budget.values()).map(Budget::key)))
            .collect(Collectors.toUnmodifiableMap(
                    key -> key,
                    key -> PREFIX
                            + HYPHEN.matcher(key)
                                    .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT))));

    private final Function<String, @Nullable String> values;

    private Settings(Function<String, @Nullable String> values) {
        this.values = values;
    }

    /** Checks every setting, and opens the cache that they describe. */
    static NodeCache openCache(SparkConf conf) {
        for (Tuple2<String, String> setting : conf.getAll()) {
            if (setting._1().toLowerCase(Locale.ROOT).startsWith(PREFIX) && !NAMES.containsValue(setting._1())) {
                throw new IllegalArgumentException(
                        "Unknown setting %s. Lakecache has %s".formatted(setting._1(), new TreeSet<>(NAMES.values())));
            }
        }
        Settings settings = of(conf);
        Stream.of(BLOCK_CACHE, PREDICATE_CACHE, ROW_CACHE, RESULT_CACHE, KEY_INDEX)
                .forEach(settings::isOn);
        settings.admission();
        warmups(conf);
        Map<Budget, Long> budgets = new EnumMap<>(Budget.class);
        for (Budget budget : Budget.values()) {
            budgets.put(budget, settings.get(budget.key(), JavaUtils::byteStringAsBytes, budget.defaultBytes()));
        }
        List<Path> directories = settings.get(
                NodeSettings.DIRECTORIES,
                text -> split(text).stream().map(Path::of).toList(),
                List.of(NodeSettings.defaultDirectory()));
        long pageSize = settings.get(
                NodeSettings.PAGE_SIZE, JavaUtils::byteStringAsBytes, NodeSettings.DEFAULT_PAGE_SIZE_BYTES);
        ResultSettings results = underSparksNames(settings::results);
        NodeCache cache = underSparksNames(() -> NodeCache.acquire(new NodeSettings(directories, pageSize, budgets)));
        cache.results().configure(defaults -> results);
        String shared = settings.get(SharedTier.LOCATION, text -> text, "");
        if (!shared.isEmpty()) {
            cache.shared()
                    .attach(
                            StateFiles.at(shared, location -> HadoopStateFiles.of(location, conf)),
                            "spark-" + org.apache.spark.package$.MODULE$.SPARK_VERSION());
        }
        return cache;
    }

    /** The Hadoop file systems to cache beside S3A. */
    public static List<String> schemes(SparkConf conf) {
        return of(conf).get(SCHEMES, text -> split(text.toLowerCase(Locale.ROOT)), List.of());
    }

    public static WarmupSettings warmups(SparkConf conf) {
        Settings settings = of(conf);
        WarmupSettings defaults = WarmupSettings.DEFAULT;
        Function<String, List<TablePattern>> patterns = key -> settings.get(key, TablePattern::parseList, List.of());
        return underSparksNames(() -> new WarmupSettings(
                settings.get(WarmupSettings.STATE_LOCATION, text -> text, defaults.stateLocation()),
                settings.get(WarmupSettings.CLUSTER_NAME, text -> text, defaults.clusterName()),
                Set.copyOf(settings.get(WarmupSettings.ADMINISTRATORS, Settings::split, List.of())),
                patterns.apply(WarmupSettings.PRELOAD_TABLES),
                patterns.apply(WarmupSettings.ALLOWED_TABLES),
                patterns.apply(WarmupSettings.DENIED_TABLES),
                settings.get(
                        WarmupSettings.POLL_INTERVAL,
                        text -> Duration.ofMillis(JavaUtils.timeStringAsMs(text)),
                        defaults.pollInterval()),
                settings.get(
                        WarmupSettings.ADAPTIVE_MAX_SIZE, JavaUtils::byteStringAsBytes, defaults.adaptiveMaxBytes()),
                settings.get(WarmupSettings.ADAPTIVE_TIME_SHARE, Double::parseDouble, defaults.adaptiveTimeShare()),
                settings.get(WarmupSettings.INDEX_LOCATION, text -> text, defaults.indexLocation()),
                settings.health()));
    }

    public static boolean isBlockCacheEnabled(SQLConf session) {
        return of(session).isOn(BLOCK_CACHE);
    }

    public static boolean isPredicateCacheEnabled(SQLConf session) {
        return of(session).isOn(PREDICATE_CACHE);
    }

    public static boolean isRowCacheEnabled(SQLConf session) {
        return of(session).isOn(ROW_CACHE);
    }

    public static boolean isResultCacheEnabled(SQLConf session) {
        return of(session).isOn(RESULT_CACHE);
    }

    public static boolean isKeyIndexEnabled(SQLConf session) {
        return of(session).isOn(KEY_INDEX);
    }

    public static Admission admission(SQLConf session) {
        return of(session).admission();
    }

    public static HealthSettings health(SQLConf session) {
        return of(session).health();
    }

    public static HealthSettings health(SparkConf conf) {
        return of(conf).health();
    }

    public static String name(String key) {
        return requireNonNull(NAMES.get(key));
    }

    private static Settings of(SparkConf conf) {
        return new Settings(name -> conf.get(name, null));
    }

    /** A task sees only what its session has set, so the application's settings lie under those. */
    private static Settings of(SQLConf session) {
        SparkEnv env = SparkEnv.get();
        return new Settings(name ->
                session.getConfString(name, env == null ? null : env.conf().get(name, null)));
    }

    private Admission admission() {
        int minRuns = get(Admission.MIN_RUNS, Integer::parseInt, Admission.DEFAULT.minRuns());
        double maxSelectivity = get(Admission.MAX_SELECTIVITY, Double::parseDouble, Admission.DEFAULT.maxSelectivity());
        return underSparksNames(() -> new Admission(minRuns, maxSelectivity));
    }

    private HealthSettings health() {
        return underSparksNames(() -> new HealthSettings(
                get(
                        HealthSettings.SMALL_FILE_SIZE,
                        JavaUtils::byteStringAsBytes,
                        HealthSettings.DEFAULT.smallFileBytes()),
                get(HealthSettings.DELAY_SCORE, Integer::parseInt, 0),
                get(HealthSettings.REFUSE_SCORE, Integer::parseInt, 0)));
    }

    private ResultSettings results() {
        ResultSettings results = ResultSettings.DEFAULT;
        for (String key : ResultSettings.LIMITS) {
            String text = values.apply(name(key));
            results = text == null ? results : results.with(key, text);
        }
        return results;
    }

    private boolean isOn(String key) {
        return get(
                key,
                text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> throw new IllegalArgumentException("it must be true or false");
                },
                true);
    }

    private <T> T get(String key, Function<String, T> parser, T fallback) {
        String text = values.apply(name(key));
        try {
            return text == null ? fallback : parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Invalid %s: '%s': %s".formatted(name(key), text, e.getMessage()), e);
        }
    }

    private static <T> T underSparksNames(Supplier<T> validation) {
        try {
            return validation.get();
        } catch (InvalidSettingException e) {
            throw new IllegalArgumentException("Invalid " + name(e.key()) + ": " + e.problem());
        }
    }

    private static List<String> split(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }
}
