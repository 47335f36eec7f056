package io.lakecache.trino.engine.impl;

import io.trino.FeaturesConfig;
import io.trino.client.NodeVersion;
import io.trino.metadata.ResolvedFunction;
import io.trino.metadata.SystemFunctionBundle;
import io.trino.operator.scalar.TryFunction;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.type.TypeOperators;
import io.trino.sql.ir.Array;
import io.trino.sql.ir.Between;
import io.trino.sql.ir.Bind;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Comparison;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.FieldReference;
import io.trino.sql.ir.In;
import io.trino.sql.ir.IsNull;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.NullIf;
import io.trino.sql.ir.Reference;
import io.trino.sql.ir.Row;
import io.trino.sql.ir.Switch;
import io.trino.type.BlockTypeOperators;
import java.util.List;

/** The kinds of expression that this version has. */
final class Nodes {
    private Nodes() {}

    /** What identifies a node beside its class, its type and its children. */
    static String attributes(Expression node) {
        // No default: a new kind of node must not compile until it is known what identifies it.
        return switch (node) {
            case Call call ->
                call.function().functionId() + " " + call.function().signature();
            case FieldReference field -> Integer.toString(field.field());
            case Logical logical -> logical.operator().name();
            case Comparison comparison -> comparison.operator().name();
            case Array _, Bind _, Case _, Coalesce _, In _, IsNull _, Row _, Between _, Cast _, NullIf _, Switch _ ->
                "";
            case Reference _, Constant _, Lambda _ ->
                throw new IllegalArgumentException("A node that the key writes by itself: " + node);
        };
    }

    /** Only a lambda binds variables in the result. */
    static List<? extends Expression> children(Expression node) {
        return node.children();
    }

    static Expression withoutGreaterThan(Expression node) {
        return node instanceof Comparison(Comparison.Operator operator, Expression left, Expression right)
                        && (operator == Comparison.Operator.GREATER_THAN
                                || operator == Comparison.Operator.GREATER_THAN_OR_EQUAL)
                ? new Comparison(operator.flip(), /* left= */ right, /* right= */ left)
                : node;
    }

    static boolean isEquality(Expression node) {
        return node instanceof Comparison comparison && comparison.operator().flip() == comparison.operator();
    }

    static boolean isTry(ResolvedFunction function) {
        return function.name().getFunctionName().equals(TryFunction.NAME);
    }

    static List<FunctionMetadata> builtInFunctions() {
        TypeOperators operators = new TypeOperators();
        return List.copyOf(SystemFunctionBundle.create(
                        new FeaturesConfig(), operators, new BlockTypeOperators(operators), NodeVersion.UNKNOWN)
                .getFunctions());
    }
}
