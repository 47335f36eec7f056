package io.lakecache.spark.read;

import static java.util.Objects.requireNonNull;

import io.lakecache.config.KeyIndex;
import io.lakecache.index.IndexedRange;
import io.lakecache.index.KeyHash;
import io.lakecache.index.KeyIndexes;
import io.lakecache.index.SegmentBuilder;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.predicate.Matches;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.HadoopStateFiles;
import io.lakecache.spark.node.SparkNode;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a scan that are the key of its table's index.
 *
 * @param ordinals in the scan's output
 * @param wanted the hashes of the keys that the scan asks for; empty for one that builds the index
 */
public record ScanKey(KeyIndex index, List<Integer> ordinals, List<Fingerprint> ids, List<Long> wanted)
        implements Serializable {
    private static final KeyIndexes.Storage STORAGE =
            location -> HadoopStateFiles.of(location, SparkEnv.get().conf());

    Optional<Matches> find(RangeInput input, Counters counters) {
        return SparkNode.get().cache().indexes().find(of(input), wanted, STORAGE, counters);
    }

    /** Reads the range's keys into a segment, unless it has one. */
    void build(RangeInput input, StructType schema, Counters counters) throws IOException {
        SegmentBuilder builder = SparkNode.get()
                .cache()
                .indexes()
                .build(of(input), STORAGE, counters)
                .orElse(null);
        if (builder == null) {
            return;
        }
        DataType[] types =
                ordinals.stream().map(column -> schema.apply(column).dataType()).toArray(DataType[]::new);
        try (Rows rows = input.readAll()) {
            int[] places = ordinals.stream()
                    .mapToInt(column -> rows.ordinals()[column])
                    .toArray();
            while (rows.advance()) {
                TaskContext.get().killTaskIfInterrupted();
                for (int position = 0; position < rows.size(); position++) {
                    InternalRow row = rows.row(position);
                    long hash = KeyHash.START;
                    boolean hasNull = false;
                    for (int column = 0; column < places.length && !hasNull; column++) {
                        hasNull = row.isNullAt(places[column]);
                        hash = hasNull
                                ? hash
                                : KeyHash.add(
                                        hash,
                                        requireNonNull(
                                                Terms.value(row.get(places[column], types[column]), types[column])));
                    }
                    builder.add(rows.offset(position), hash, hasNull);
                }
            }
        }
        builder.finish();
    }

    private IndexedRange of(RangeInput input) {
        return new IndexedRange(index, requireNonNull(input.range()), input.location(), ids, input.portable(ordinals));
    }
}
