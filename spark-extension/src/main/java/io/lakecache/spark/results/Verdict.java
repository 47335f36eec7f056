package io.lakecache.spark.results;

import io.lakecache.key.Fingerprint;
import io.lakecache.result.ResultFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What the result cache has for a query. */
public sealed interface Verdict {
    /** For EXPLAIN. */
    String text();

    /** A stored result. */
    record Rows(List<InternalRow> rows) {
        static final ResultFormat<Rows> FORMAT = new ResultFormat<>(Rows.class, Rows::encode, Rows::decode);

        private byte[] encode() {
            List<UnsafeRow> packed = rows.stream().map(UnsafeRow.class::cast).toList();
            ByteBuffer out = ByteBuffer.allocate(packed.stream()
                    .mapToInt(row -> 2 * Integer.BYTES + row.getSizeInBytes())
                    .sum());
            packed.forEach(row ->
                    out.putInt(row.numFields()).putInt(row.getSizeInBytes()).put(row.getBytes()));
            return out.array();
        }

        private static Rows decode(ByteBuffer in) {
            List<InternalRow> rows = new ArrayList<>();
            while (in.hasRemaining()) {
                UnsafeRow row = new UnsafeRow(in.getInt());
                byte[] bytes = new byte[in.getInt()];
                in.get(bytes);
                row.pointTo(bytes, bytes.length);
                rows.add(row);
            }
            return new Rows(List.copyOf(rows));
        }
    }

    /** The query's result. */
    record Hit(LogicalPlan query, Rows result) implements Verdict {
        @Override
        public String text() {
            return "hit, " + result.rows().size() + " rows";
        }
    }

    /** {@code isCurrent} says whether the query would still get the same key. */
    record Miss(Fingerprint key, BooleanSupplier isCurrent, BooleanSupplier isDecrypted, Supplier<List<String>> tables)
            implements Verdict {
        @Override
        public String text() {
            return "miss";
        }
    }

    /** The query's result is never stored. */
    record Refused(String reason) implements Verdict {
        @Override
        public String text() {
            return "not cached, because " + reason;
        }
    }
}
