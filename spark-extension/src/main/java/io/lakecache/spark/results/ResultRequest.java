package io.lakecache.spark.results;

import io.lakecache.spark.node.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A query that is yet to be looked up. Spark has no hook between its own cache's look-up, which must see the query, and the
 * optimiser, which must not on a hit. It does clone the plan before each, so the second clone is the look-up. Should that
 * never come, the query runs uncached.
 */
public final class ResultRequest extends Above {
    static final int CLONES_BEFORE_OPTIMISING = 2;

    private final Integer clonesLeft;
    private final ResultPlanner planner;

    /** Public because Spark copies plan nodes by reflection. */
    public ResultRequest(LogicalPlan child, Integer clonesLeft, ResultPlanner planner) {
        super(child);
        this.clonesLeft = clonesLeft;
        this.planner = planner;
    }

    @Override
    public LogicalPlan clone() {
        return clonesLeft > 1 ? new ResultRequest(child.clone(), clonesLeft - 1, planner) : planner.lookUp(child);
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new ResultRequest(children.head(), clonesLeft, planner);
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(clonesLeft, planner));
    }
}
