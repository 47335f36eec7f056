package io.lakecache.result;

import io.lakecache.config.InvalidSettingException;
import io.lakecache.config.TypedSetting;
import io.lakecache.sql.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/**
 * The limits of the result cache, all of which can be changed while it runs.
 *
 * @param minTableAge a result is stored only if all its tables were last written at least this long ago
 */
public record ResultSettings(
        boolean enabled, int maxEntries, int maxRows, long maxBytes, Duration expiry, Duration minTableAge) {
    public static final String ENABLED = "result-cache.enabled";
    public static final String MAX_ENTRIES = "result-cache.max-entries";
    public static final String MAX_ROWS = "result-cache.max-rows";
    public static final String MAX_SIZE = "result-cache.max-result-size";
    public static final String EXPIRY = "result-cache.expiry";
    public static final String MIN_TABLE_AGE = "result-cache.min-table-age";

    /** Those that are also settings of a catalog or an application. There, {@link #ENABLED} is the sessions' default. */
    public static final List<String> LIMITS = List.of(MAX_ENTRIES, MAX_ROWS, MAX_SIZE, EXPIRY, MIN_TABLE_AGE);

    public static final ResultSettings DEFAULT =
            new ResultSettings(true, 10_000, 100_000, 16L << 20, Duration.ofDays(1), Duration.ZERO);

    private static final long MAX_RESULT_BYTES = 1L << 30;

    /** The name is {@link #ENABLED} or one of {@link #LIMITS}. */
    public ResultSettings with(String name, String value) {
        TypedSetting typed = new TypedSetting(name, value);
        String text = typed.text();

        return new ResultSettings(
                name.equals(ENABLED) ? truth(text) : enabled,
                name.equals(MAX_ENTRIES) ? count(name, text) : maxEntries,
                name.equals(MAX_ROWS) ? count(name, text) : maxRows,
                name.equals(MAX_SIZE) ? size(typed) : maxBytes,
                name.equals(EXPIRY) ? duration(name, text) : expiry,
                !name.equals(MIN_TABLE_AGE)
                        ? minTableAge
                        : text.matches("0+\\s*[a-z]*") ? Duration.ZERO : duration(name, text));
    }

    /** Throws if a table is too young. {@code lastWrite} is asked only if its age matters. */
    public static void checkAge(Duration minTableAge, Supplier<Instant> lastWrite) {
        if (!minTableAge.isZero() && lastWrite.get().plus(minTableAge).isAfter(Instant.now())) {
            throw new UncacheableException("a table was written less than " + minTableAge.toSeconds() + " s ago");
        }
    }

    private static boolean truth(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new InvalidSettingException(ENABLED, "must be true or false, not '" + text + "'");
        }
        return text.equals("true");
    }

    private static int count(String name, String text) {
        if (!text.matches("0*[1-9]\\d{0,8}")) {
            throw new InvalidSettingException(name, "must be a whole number from 1 to 999999999, not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    private static long size(TypedSetting typed) {
        long bytes = typed.bytes();

        if (bytes < 1 || bytes > MAX_RESULT_BYTES) {
            throw new InvalidSettingException(
                    MAX_SIZE, "must be a size of up to 1GB, such as 16MB, not '" + typed.text() + "'");
        }
        return bytes;
    }

    private static Duration duration(String name, String text) {
        Duration duration = Durations.parse(text);
        if (duration.isZero()) {
            throw new InvalidSettingException(
                    name, "must be a time from 1 second to 100 years, such as 12h, not '" + text + "'");
        }
        return duration;
    }
}
