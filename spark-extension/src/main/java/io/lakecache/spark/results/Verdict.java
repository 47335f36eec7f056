package io.lakecache.spark.results;

import io.lakecache.key.Fingerprint;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What the result cache has for a query. */
public sealed interface Verdict {
    /** For EXPLAIN. */
    String text();

    /** A stored result. */
    record Rows(List<InternalRow> rows) {}

    /** The query's result. */
    record Hit(LogicalPlan query, Rows result) implements Verdict {
        @Override
        public String text() {
            return "hit, " + result.rows().size() + " rows";
        }
    }

    /** {@code isCurrent} says whether the query would still get the same key. */
    record Miss(Fingerprint key, BooleanSupplier isCurrent) implements Verdict {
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
