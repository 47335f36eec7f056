package io.lakecache.spark.health;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Writes the SQL that selects a partition's rows. */
final class Conditions {
    private Conditions() {}

    /** Takes a value in Spark's internal form. Text is written as bytes, in which Spark finds no variable to substitute. */
    static String equal(String expression, @Nullable Object value, DataType type) {
        if (value == null) {
            return expression + " IS NULL";
        }
        return expression + " = "
                + (value instanceof UTF8String text
                        ? "CAST(%s AS STRING)".formatted(new Literal(text.getBytes(), DataTypes.BinaryType).sql())
                        : new Literal(value, type).sql());
    }

    static String all(List<String> conjuncts) {
        return conjuncts.isEmpty() ? "true" : String.join(" AND ", conjuncts);
    }
}
