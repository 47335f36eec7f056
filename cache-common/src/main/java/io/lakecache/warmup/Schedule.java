package io.lakecache.warmup;

import io.lakecache.sql.Recurrence;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/** When a task runs. Days and longer units follow the calendar of the zone, so seven o'clock stays seven o'clock. */
record Schedule(long startMillis, String zone, long every, ChronoUnit unit) {
    static Schedule of(Recurrence recurrence, Instant now, ZoneId sessionZone) {
        ZoneId zone = Objects.requireNonNullElse(recurrence.zone(), sessionZone);
        Instant start = recurrence.start() == null
                ? now
                : recurrence.start().atZone(zone).toInstant();
        return new Schedule(start.toEpochMilli(), zone.getId(), recurrence.every(), recurrence.unit());
    }

    Instant nextAfter(Instant time) {
        ZonedDateTime start = start();
        long periods = Math.max(0, unit.between(start, time.atZone(start.getZone())) / every);
        while (!start.plus(periods * every, unit).toInstant().isAfter(time)) {
            periods++;
        }
        return start.plus(periods * every, unit).toInstant();
    }

    @Override
    public String toString() {
        return "PERIODICAL START(%s) EVERY(%s %s)"
                .formatted(start().toLocalDateTime().truncatedTo(ChronoUnit.SECONDS), every, unit.name());
    }

    private ZonedDateTime start() {
        return Instant.ofEpochMilli(startMillis).atZone(ZoneId.of(zone));
    }
}
