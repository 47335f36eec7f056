package io.lakecache.spark.results;

import io.lakecache.spark.node.Settings;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Marks an analysed query as one to look up before it is optimised. */
public final class ResultRule extends Rule<LogicalPlan> {
    private final SparkSession session;

    public ResultRule(SparkSession session) {
        this.session = session;
    }

    /** Spark's own cache recognises a whole table or view by the root of its plan, so those are left alone. */
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        boolean query = !(plan instanceof ResultRequest
                        || plan instanceof Command
                        || plan instanceof SubqueryAlias
                        || plan instanceof View)
                && plan.children().nonEmpty()
                && !plan.isStreaming();
        return query
                        && Settings.isResultCacheEnabled(session.sessionState().conf())
                        && ResultKey.nodes(plan)
                                .anyMatch(
                                        node -> node instanceof LogicalRelation || node instanceof DataSourceV2Relation)
                ? new ResultRequest(plan, ResultRequest.CLONES_BEFORE_OPTIMISING, new ResultPlanner(session))
                : plan;
    }
}
