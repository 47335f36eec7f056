package io.lakecache.spark.node;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.jspecify.annotations.Nullable;

/** Rewrites Spark's expressions. */
public final class Rewrites {
    private Rewrites() {}

    /** Replaces the nodes for which the function gives something, and looks no further into those. */
    public static Expression replace(Expression root, Function<Expression, @Nullable Expression> replacement) {
        Expression replaced = replacement.apply(root);
        return replaced != null ? replaced : root.mapChildren(child -> replace(child, replacement));
    }

    /** Rewrites expressions over an operator's outputs into expressions over its inputs. */
    public static List<Expression> inline(List<Expression> expressions, List<NamedExpression> outputs) {
        Map<ExprId, Expression> aliases = new HashMap<>();
        outputs.stream()
                .filter(Alias.class::isInstance)
                .forEach(alias -> aliases.put(alias.exprId(), ((Alias) alias).child()));
        return expressions.stream()
                .map(root ->
                        replace(root, node -> node instanceof Attribute column ? aliases.get(column.exprId()) : null))
                .toList();
    }
}
