package io.lakecache.spark.results;

import io.lakecache.spark.node.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Plans the result cache's logical nodes. */
public final class ResultStrategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
        if (plan instanceof ResultHit hit) {
            return Scala.seq(List.of(new LakecacheResultExec(Scala.seq(List.of()), hit.verdict)));
        }
        if (!(plan instanceof Above above)) {
            return Scala.seq(List.of());
        }
        // The query is planned as a root, which is how a LIMIT gets to stop early.
        SparkPlan query = planLater(new ReturnAnswer(above.child));
        return Scala.seq(List.of(
                above instanceof ResultMiss miss
                        ? new LakecacheResultExec(Scala.seq(List.of(query)), miss.verdict)
                        : query));
    }
}
