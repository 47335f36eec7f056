package io.lakecache.trino.engine.impl;

import io.trino.metadata.GlobalFunctionCatalog;
import io.trino.metadata.ResolvedFunction;
import io.trino.spi.function.FunctionId;
import io.trino.spi.function.FunctionMetadata;
import io.trino.sql.ir.Call;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells which functions a cached filter may call. */
public final class Functions {
    private static final Set<FunctionId> TRINOS = trinosFunctions();

    private Functions() {}

    /** Lists the functions now, so that no query waits for it. */
    static void load() {
        if (TRINOS.isEmpty()) {
            throw new IllegalStateException("Trino lists no functions");
        }
    }

    /** Deterministic, and fixed while the server runs, unlike SQL routines and the functions of catalogs. */
    static boolean allKnown(Expression expression) {
        return functions(expression)
                .allMatch(function ->
                        isDeterministic(function) && GlobalFunctionCatalog.isBuiltinFunctionName(function.name()));
    }

    /** Part of Trino itself. A plugin's function may change with a restart. */
    static boolean allTrinos(Expression expression) {
        return functions(expression).allMatch(function -> TRINOS.contains(function.functionId()));
    }

    public static boolean isTrinosAndDeterministic(ResolvedFunction function) {
        return isDeterministic(function) && TRINOS.contains(function.functionId());
    }

    /** Trino marks {@code try} non-deterministic although it is as deterministic as what it wraps. */
    private static boolean isDeterministic(ResolvedFunction function) {
        return function.deterministic() || Nodes.isTry(function);
    }

    private static Stream<ResolvedFunction> functions(Expression expression) {
        return IrUtils.preOrder(expression)
                .flatMap(node -> node instanceof Call call ? Stream.of(call.function()) : Stream.empty());
    }

    private static Set<FunctionId> trinosFunctions() {
        return Nodes.builtInFunctions().stream()
                .map(FunctionMetadata::getFunctionId)
                .collect(Collectors.toUnmodifiableSet());
    }
}
