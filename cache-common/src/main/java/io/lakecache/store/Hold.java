package io.lakecache.store;

import java.io.Serializable;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A warm-up's claim on a stored entry. It is kept in the file's modification time, which is set to the end of the hold,
 * with the priority as its microseconds. So it outlasts a restart, and the other processes in the directory see it.
 */
public record Hold(int priority, long untilMillis) implements Comparable<Hold>, Serializable {
    public static final int MAX_PRIORITY = 100;

    private static final Comparator<Hold> WEAKEST_FIRST =
            Comparator.comparingInt(Hold::priority).thenComparingLong(Hold::untilMillis);

    /** Null unless the time is in the future. */
    static @Nullable Hold of(FileTime modified) {
        long micros = modified.to(TimeUnit.MICROSECONDS);
        return modified.toMillis() > System.currentTimeMillis()
                ? new Hold((int) Math.min(MAX_PRIORITY, micros % 1000), micros / 1000)
                : null;
    }

    FileTime toFileTime() {
        return FileTime.from(untilMillis * 1000 + priority, TimeUnit.MICROSECONDS);
    }

    Hold orStronger(@Nullable Hold other) {
        return other != null && other.compareTo(this) > 0 ? other : this;
    }

    /** Without a priority, a later warm-up takes the place of an earlier one. With one, only a higher priority does. */
    boolean displaces(Hold other) {
        return priority > other.priority || (other.priority == 0 && untilMillis > other.untilMillis);
    }

    @Override
    public int compareTo(Hold other) {
        return WEAKEST_FIRST.compare(this, other);
    }
}
