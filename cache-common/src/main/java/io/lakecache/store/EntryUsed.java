package io.lakecache.store;

import io.lakecache.key.Fingerprint;
import jdk.jfr.Category;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/** A flight recorder event for each use of an entry. A recording of them is a trace for {@code testing/bench replay}. */
@Name(EntryUsed.NAME)
@Category("Lakecache")
@Enabled(false)
@StackTrace(false)
public final class EntryUsed extends Event {
    public static final String NAME = "lakecache.EntryUsed";

    long key;
    long bytes;
    double nanosPerByte;

    static void record(Fingerprint key, long bytes, double nanosPerByte) {
        EntryUsed event = new EntryUsed();
        if (event.isEnabled()) {
            event.key = key.low();
            event.bytes = bytes;
            event.nanosPerByte = nanosPerByte;
            event.commit();
        }
    }
}
