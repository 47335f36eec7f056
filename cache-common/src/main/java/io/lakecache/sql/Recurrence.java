package io.lakecache.sql;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A task's SCHEDULE, as it was written.
 *
 * @param zone null unless the start names one
 */
public record Recurrence(
        long every,
        ChronoUnit unit,
        @Nullable LocalDateTime start,
        @Nullable ZoneId zone) {
    private static final Pattern INTERVAL = Pattern.compile("(?i)(?:INTERVAL\\s+)?'?(\\d{1,10})'?\\s*([a-z]+)");
    private static final DateTimeFormatter START = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("uuuu-M-d[[' ']['T']H:mm[:ss]")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("[[' ']VV]]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** Takes an amount and a unit, such as {@code 5 minutes}. */
    public static Recurrence every(String interval) {
        Matcher parts = INTERVAL.matcher(interval.strip());
        Optional<ChronoUnit> unit = parts.matches() ? Durations.unit(parts.group(2)) : Optional.empty();
        if (unit.isEmpty() || Durations.parse(parts.group(1) + parts.group(2)).isZero()) {
            throw new StatementException(
                    "Invalid interval '%s'. It must be a whole number above 0 and one of SECOND, MINUTE, HOUR, DAY, WEEK and MONTH, of up to 100 years"
                            .formatted(interval));
        }
        return new Recurrence(Long.parseLong(parts.group(1)), unit.get(), null, null);
    }

    public Recurrence startingAt(String time) {
        try {
            TemporalAccessor parsed = START.parse(time.strip().replaceFirst("^(\\d{4})/(\\d+)/", "$1-$2-"));
            return new Recurrence(
                    every,
                    unit,
                    LocalDate.from(parsed)
                            .atTime(Objects.requireNonNullElse(
                                    parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT)),
                    parsed.query(TemporalQueries.zone()));
        } catch (DateTimeParseException e) {
            throw new StatementException(
                    "Invalid START time '%s'. It must be a real date and time, such as '2027-02-03 07:00:00'"
                            .formatted(time));
        }
    }
}
