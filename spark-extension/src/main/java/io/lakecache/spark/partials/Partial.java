package io.lakecache.spark.partials;

import io.lakecache.key.Fingerprint;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** One metric of one range: a row for each group, with the group and then the metric's buffer. */
record Partial(Fingerprint key, List<InternalRow> rows, long nanos) implements Serializable {
    private static final int ROW_OVERHEAD_BYTES = 64;

    static Fingerprint key(Fingerprint range, Fingerprint metric) {
        return Fingerprint.of("partial").add(range).add(metric).build();
    }

    long sizeBytes() {
        return rows.stream()
                .mapToLong(row -> ROW_OVERHEAD_BYTES + ((UnsafeRow) row).getSizeInBytes())
                .sum();
    }
}
