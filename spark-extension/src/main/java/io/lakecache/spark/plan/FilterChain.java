package io.lakecache.spark.plan;

import io.lakecache.spark.node.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockLength;
import org.apache.spark.sql.catalyst.expressions.InputFileBlockStart;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Finds the conditions that the engine applies to a scan's rows before anything else can observe them. */
public final class FilterChain {
    private FilterChain() {}

    /**
     * Stops at the first non-deterministic expression: a seeded {@code rand}, or the counter in Delta's DELETE, must
     * go on seeing every row that reaches it.
     *
     * @param above the scan's ancestors, nearest first
     * @param stopped runs if a condition has stopped it
     */
    public static List<Expression> conjuncts(Iterable<SparkPlan> above, Runnable stopped) {
        List<Expression> conjuncts = new ArrayList<>();
        for (SparkPlan node : above) {
            if (node instanceof FilterExec filter) {
                for (Expression conjunct : Scala.list(filter.splitConjunctivePredicates(filter.condition()))) {
                    if (!conjunct.deterministic()) {
                        stopped.run();
                        return conjuncts;
                    }
                    conjuncts.add(conjunct);
                }
            } else if (!(node instanceof ProjectExec)
                    || node.expressions()
                            .exists(expression -> !expression.deterministic() && !isFileName(expression))) {
                break;
            }
        }
        return conjuncts;
    }

    /** These count as non-deterministic, but are the same for every row of a range. */
    private static boolean isFileName(Expression expression) {
        return !expression.exists(node -> node instanceof Nondeterministic
                        && !(node instanceof InputFileName
                                || node instanceof InputFileBlockStart
                                || node instanceof InputFileBlockLength))
                && !expression.exists(node -> node instanceof UserDefinedExpression);
    }
}
