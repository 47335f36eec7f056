package io.lakecache.spark.results;

import io.lakecache.spark.node.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** A logical node that gives its one child's rows. */
abstract class Above extends LogicalPlan {
    final LogicalPlan child;

    Above(LogicalPlan child) {
        this.child = child;
    }

    @Override
    public Seq<Attribute> output() {
        return child.output();
    }

    @Override
    public Seq<LogicalPlan> children() {
        return Scala.seq(List.of(child));
    }

    /** Spark's own cache matches plans as it would without us. */
    @Override
    public LogicalPlan doCanonicalize() {
        return child.canonicalized();
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(child).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return getClass().isInstance(other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Above node && canEqual(node) && child.equals(node.child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }
}
