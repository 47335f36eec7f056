package io.lakecache.trino.engine.impl;

import io.trino.FeaturesConfig;
import io.trino.metadata.ResolvedFunction;
import io.trino.metadata.SystemFunctionBundle;
import io.trino.operator.scalar.TryFunction;
import io.trino.spi.NodeVersion;
import io.trino.spi.function.FunctionMetadata;
import io.trino.spi.type.TypeOperators;
import io.trino.sql.ir.Array;
import io.trino.sql.ir.Bind;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Cast;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.FieldReference;
import io.trino.sql.ir.In;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IsNull;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Let;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.Match;
import io.trino.sql.ir.Reference;
import io.trino.sql.ir.Row;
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
            case Cast cast -> cast.kind().name();
            case Array _, Bind _, Case _, Coalesce _, In _, IsNull _, Row _, Let _, Match _ -> "";
            case Reference _, Constant _, Lambda _ ->
                throw new IllegalArgumentException("A node that the key writes by itself: " + node);
        };
    }

    /** Only a lambda binds variables in the result. */
    static List<? extends Expression> children(Expression node) {
        return node instanceof Let let
                ? List.of(let.value(), new Lambda(List.of(let.name()), let.body()))
                : node.children();
    }

    /** This version has no such comparison. */
    static Expression withoutGreaterThan(Expression node) {
        return node;
    }

    static boolean isEquality(Expression node) {
        IrExpressions.Comparison comparison = IrExpressions.matchComparison(node);
        return comparison instanceof IrExpressions.Comparison.Equal
                || comparison instanceof IrExpressions.Comparison.Identical;
    }

    static boolean isTry(ResolvedFunction function) {
        return function.name().functionName().equals(TryFunction.TRY_FUNCTION_NAME);
    }

    static List<FunctionMetadata> builtInFunctions() {
        TypeOperators operators = new TypeOperators();
        return List.copyOf(SystemFunctionBundle.create(
                        new FeaturesConfig(), operators, new BlockTypeOperators(operators), NodeVersion.UNKNOWN)
                .getFunctions());
    }
}
