package io.lakecache.spark.keys;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.result.UncacheableException;
import io.lakecache.spark.node.Scala;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CommonExpressionId;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.VariableReference;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;

/** Writes the structure of a logical plan into a key. Attributes go in by the order of their first appearance. */
public final class PlanKey extends ExpressionKey {
    private final Function<LogicalPlan, Optional<Fingerprint>> tables;
    private final Map<Object, Integer> numbers = new HashMap<>();

    private PlanKey(Function<LogicalPlan, Optional<Fingerprint>> tables) {
        super("plan", Map.of());
        this.tables = tables;
    }

    /** {@code tables} identifies the rows of a leaf. Empty if it cannot, or the plan holds anything that is not Spark's own. */
    public static Optional<Fingerprint> of(LogicalPlan plan, Function<LogicalPlan, Optional<Fingerprint>> tables) {
        return new PlanKey(tables).build(plan);
    }

    /** As {@link #of}, but throws with the reason. */
    public static Fingerprint require(LogicalPlan plan, Function<LogicalPlan, Optional<Fingerprint>> tables) {
        PlanKey writer = new PlanKey(tables);
        return writer.build(plan)
                .orElseThrow(() -> new UncacheableException(
                        writer.refused() instanceof LogicalPlan leaf
                                        && leaf.children().isEmpty()
                                ? "it reads a source without a version (" + leaf.nodeName() + ")"
                                : "it uses something that Lakecache does not know ("
                                        + requireNonNull(writer.refused())
                                                .getClass()
                                                .getSimpleName() + ")"));
    }

    @Override
    boolean addObject(Object part) {
        if (part instanceof ExprId || part instanceof CommonExpressionId) {
            return number(part);
        } else if (part instanceof AttributeReference attribute) {
            return number(attribute.exprId()) && add(attribute.dataType());
        } else if (part instanceof Alias alias) {
            return number(alias.exprId()) && add(alias.child());
        } else if (part instanceof VariableReference variable) {
            return add(variable.varDef().currentValue());
        } else if (part instanceof SubqueryExpression) {
            return addFields(part);
        }
        return part instanceof LogicalPlan plan ? addPlan(plan) : super.addObject(part);
    }

    private boolean addPlan(LogicalPlan plan) {
        if (plan instanceof View || plan instanceof SubqueryAlias) {
            return add(plan.children());
        } else if (plan instanceof CTERelationDef definition) {
            return number(definition.id()) && add(definition.child()) && add(definition.maxDepth());
        } else if (plan instanceof CTERelationRef reference) {
            return number(reference.cteId()) && add(reference.output());
        } else if (plan instanceof LocalRelation local) {
            return add(local.output())
                    && Scala.list(local.data()).stream().allMatch(row -> addValue(row, local.schema()));
        } else if (plan.children().nonEmpty() || plan instanceof Range || plan instanceof OneRowRelation) {
            return isSparksOwn(plan.getClass()) && addFields(plan);
        }
        Optional<Fingerprint> table = tables.apply(plan);
        table.ifPresent(key()::add);
        // A leaf's names and metadata say which of its columns each attribute is.
        return table.isPresent() && add(plan.output()) && add(plan.schema());
    }

    private boolean number(Object id) {
        key().add(numbers.computeIfAbsent(id, unused -> numbers.size()));
        return true;
    }
}
