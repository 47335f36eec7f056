package io.lakecache.spark.joins;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;

/** Stands for a scan's join filters in a canonical plan. Spark sends such plans to executors, which never compare them. */
public final class CanonicalJoins implements Serializable {
    private static final long serialVersionUID = 1;

    private final transient Set<Object> joins;

    private CanonicalJoins(Set<Object> joins) {
        this.joins = joins;
    }

    /** Equal for scans of one query that give the same rows. */
    public static SparkPlan above(SparkPlan scan, List<JoinFilter> joins) {
        CanonicalJoins identity = new CanonicalJoins(
                joins.stream().map(join -> join.canonical(scan.output())).collect(Collectors.toSet()));
        return new FilterExec(Literal.fromObject(identity, new ObjectType(CanonicalJoins.class)), scan.canonicalized());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CanonicalJoins that && Objects.equals(joins, that.joins);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(joins);
    }
}
