package io.lakecache.spark.plan;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.keys.Terms;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Has a scan read only some of its ranges, each in a task of its own. */
public interface RangePicker {
    /** Returns false if the scan is to be read whole. {@code terms} identifies expressions over its output. */
    boolean prepare(Terms terms);

    /** {@code contents} identifies the live rows of a range, and gives null if it cannot. */
    <R> List<List<R>> pick(List<List<R>> stockTasks, Function<R, @Nullable Fingerprint> contents);

    /** The scan will read what was picked last. Without this call, it reads everything. */
    void confirm();
}
