package io.lakecache.spark.partials;

import com.google.common.collect.Iterators;
import io.lakecache.key.Fingerprint;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Passes each range's partial aggregates on, and reports them unless they are many.
 *
 * @param computed the metrics that the rows hold
 * @param ranges by task; null for one that is not cached
 */
record Recorder(
        Metrics layout,
        List<Integer> computed,
        List<Fingerprint> metricIds,
        List<@Nullable Fingerprint> ranges,
        PartialReports reports)
        implements Function2<Integer, Iterator<InternalRow>, Iterator<InternalRow>> {
    private static final int MAX_ROWS_OF_A_RANGE = 10_000;
    private static final long MAX_BYTES_OF_A_SCAN = 32 << 20;

    @Override
    public Iterator<InternalRow> call(Integer task, Iterator<InternalRow> rows) {
        long start = System.nanoTime();
        Fingerprint range = ranges.get(task);
        List<InternalRow> head = new ArrayList<>();
        long bytesLeft = range == null ? 0 : MAX_BYTES_OF_A_SCAN / ranges.size();
        while (bytesLeft > 0 && head.size() < MAX_ROWS_OF_A_RANGE && rows.hasNext()) {
            UnsafeRow row = (UnsafeRow) rows.next();
            bytesLeft -= (long) computed.size() * row.getSizeInBytes();
            head.add(row.copy());
        }
        if (range != null && !rows.hasNext()) {
            long nanos = (System.nanoTime() - start) / computed.size();
            for (int metric : computed) {
                UnsafeProjection alone = layout.convert(computed, List.of(metric));
                reports.add(new Partial(
                        Partial.key(range, metricIds.get(metric)),
                        head.stream()
                                .<InternalRow>map(row -> alone.apply(row).copy())
                                .toList(),
                        nanos));
            }
        }
        Iterator<InternalRow> all = Iterators.concat(head.iterator(), rows);
        return computed.equals(layout.all())
                ? all
                : Iterators.transform(all, layout.convert(computed, layout.all())::apply);
    }
}
