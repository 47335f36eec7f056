package io.lakecache.spark.results;

import io.lakecache.spark.node.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A query that has to run. */
public final class ResultMiss extends Above {
    final Verdict verdict;

    /** Public because Spark copies plan nodes by reflection. */
    public ResultMiss(LogicalPlan child, Verdict verdict) {
        super(child);
        this.verdict = verdict;
    }

    @Override
    public String argString(int maxFields) {
        return verdict.text();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return new ResultMiss(children.head(), verdict);
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(verdict));
    }
}
