package io.lakecache.sql;

import java.time.Duration;
import java.time.Period;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as people write them. */
public final class Durations {
    static final Duration MAX = ChronoUnit.YEARS.getDuration().multipliedBy(100);

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,10})\\s*([A-Z]*)");
    private static final List<ChronoUnit> UNITS = List.of(
            ChronoUnit.SECONDS,
            ChronoUnit.MINUTES,
            ChronoUnit.HOURS,
            ChronoUnit.DAYS,
            ChronoUnit.WEEKS,
            ChronoUnit.MONTHS,
            ChronoUnit.YEARS);

    private Durations() {}

    /** Takes a unit's name, singular or plural, or its beginning. {@code m} is minutes. */
    static Optional<ChronoUnit> unit(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return UNITS.stream()
                .filter(unit -> !upper.isEmpty() && unit.name().startsWith(upper))
                .findFirst();
    }

    /** Takes seconds, an amount with a unit, or ISO 8601. Zero unless it is from a second to {@link #MAX}. */
    public static Duration parse(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        Matcher amount = AMOUNT.matcher(upper);
        try {
            Duration duration = amount.matches()
                    ? unit(amount.group(2).isEmpty() ? "s" : amount.group(2))
                            .map(unit -> unit.getDuration().multipliedBy(Long.parseLong(amount.group(1))))
                            .orElse(Duration.ZERO)
                    : parseIso(upper);
            return duration.toSeconds() >= 1 && duration.compareTo(MAX) <= 0 ? duration : Duration.ZERO;
        } catch (DateTimeParseException | ArithmeticException e) {
            return Duration.ZERO;
        }
    }

    @SuppressWarnings("JavaPeriodGetDays")
    private static Duration parseIso(String text) {
        String[] parts = text.split("T", 2);
        Period dates = parts[0].equals("P") ? Period.ZERO : Period.parse(parts[0]);
        return ChronoUnit.MONTHS
                .getDuration()
                .multipliedBy(dates.toTotalMonths())
                .plusDays(dates.getDays())
                .plus(parts.length == 1 ? Duration.ZERO : Duration.parse("PT" + parts[1]));
    }
}
