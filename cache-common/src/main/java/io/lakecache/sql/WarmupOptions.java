package io.lakecache.sql;

import static java.util.stream.Collectors.joining;

import io.lakecache.store.Hold;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The PROPERTIES of a warm-up or a task, under their main names, checked. */
public record WarmupOptions(Map<String, String> values) {
    public static final WarmupOptions NONE = new WarmupOptions(Map.of());

    private static final String VERBOSE = "verbose";
    private static final String PRIORITY = "priority";
    private static final String TTL = "ttl";
    private static final String PARALLELISM = "parallelism";
    private static final String GROUP = "resource_group";
    private static final Map<String, String> ALIASES =
            Map.of("pipeline_dop", PARALLELISM, "scheduler_pool", GROUP, "pool", GROUP);
    private static final int MAX_PARALLELISM = 64;
    private static final Pattern GROUP_NAME = Pattern.compile("[\\w.-]{1,128}");

    /** Long enough that a warm-up does not evict its own first pages. */
    private static final Duration DEFAULT_TTL = Duration.ofHours(1);

    private static final Duration DEFAULT_TTL_WITH_PRIORITY = Duration.ofDays(1);

    public WarmupOptions with(String key, String value) {
        String name = ALIASES.getOrDefault(normal(key), normal(key));
        String text = value.strip();
        boolean valid = switch (name) {
            case VERBOSE -> text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
            case PRIORITY -> isNumber(text, 0, Hold.MAX_PRIORITY);
            case PARALLELISM -> isNumber(text, 1, MAX_PARALLELISM);
            case TTL -> !Durations.parse(text).isZero();
            case GROUP -> GROUP_NAME.matcher(text).matches();
            default ->
                throw new StatementException("Unknown property '%s'. There are %s"
                        .formatted(key, String.join(", ", VERBOSE, PRIORITY, TTL, PARALLELISM, GROUP)));
        };
        if (!valid) {
            throw new StatementException("Invalid value '%s' for the property %s. It must be %s"
                    .formatted(
                            value,
                            key,
                            switch (name) {
                                case VERBOSE -> "true or false";
                                case PRIORITY -> "a whole number from 0 to " + Hold.MAX_PRIORITY;
                                case PARALLELISM -> "a whole number from 1 to " + MAX_PARALLELISM;
                                case TTL -> "a time from 1 second to 100 years, such as 12h, 7 days or PT30M";
                                default -> "a name of letters, digits, dots, hyphens and underscores";
                            }));
        }
        if (values.containsKey(name)) {
            throw new StatementException("The property " + name + " is given twice");
        }
        return overriddenBy(new WarmupOptions(Map.of(name, text)));
    }

    public WarmupOptions overriddenBy(WarmupOptions other) {
        Map<String, String> all = new TreeMap<>(values);
        all.putAll(other.values);
        return new WarmupOptions(all);
    }

    public boolean verbose() {
        return Boolean.parseBoolean(values.get(VERBOSE));
    }

    public Optional<Integer> parallelism() {
        return Optional.ofNullable(values.get(PARALLELISM)).map(Integer::valueOf);
    }

    /** Spark's scheduler pool, or the client tag by which Trino selects a resource group. */
    public Optional<String> resourceGroup() {
        return Optional.ofNullable(values.get(GROUP));
    }

    public Hold hold(Instant now) {
        String ttl = values.get(TTL);
        int priority = Integer.parseInt(values.getOrDefault(PRIORITY, ttl == null ? "0" : "1"));
        Duration duration = ttl != null ? Durations.parse(ttl) : priority > 0 ? DEFAULT_TTL_WITH_PRIORITY : DEFAULT_TTL;
        return new Hold(priority, now.plus(duration).toEpochMilli());
    }

    @Override
    public String toString() {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(entry -> "\"%s\"=\"%s\"".formatted(entry.getKey(), entry.getValue()))
                        .collect(joining(", "));
    }

    private static String normal(String key) {
        return key.strip().toLowerCase(Locale.ROOT);
    }

    private static boolean isNumber(String text, int min, int max) {
        return text.matches("\\d{1,9}") && Integer.parseInt(text) >= min && Integer.parseInt(text) <= max;
    }
}
