package io.lakecache.trino.engine.impl;

import static java.util.Objects.requireNonNull;

import com.google.inject.Injector;
import io.airlift.json.JsonCodec;
import io.airlift.slice.Slice;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.operator.project.PageFilter;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.Constant;
import io.trino.sql.PlannerContext;
import io.trino.sql.gen.PageFunctionCompiler;
import io.trino.sql.gen.columnar.ColumnarFilterCompiler;
import io.trino.sql.gen.columnar.FilterEvaluator;
import io.trino.sql.gen.columnar.PageFilterEvaluator;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.EngineExpressions;
import io.trino.sql.planner.Symbol;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The server's own compilers, whose caches hold the code that the JVM has optimised in a filter's first run. They are reached
 * through the evaluator that the engine hands to connectors.
 */
final class Compilers {
    final Injector server;

    final PlannerContext planner;
    final JsonCodec<Expression> codec;
    private final ColumnarFilterCompiler columnar;
    private final PageFunctionCompiler rows;

    Compilers(ConnectorContext context) {
        planner = Fields.read(context.getExpressionEvaluator(), "plannerContext", PlannerContext.class);
        codec = planner.getExpressionCodec();
        server = Fields.server(Fields.read(planner.getFunctionManager(), "globalFunctionCatalog", Object.class));
        columnar = server.getInstance(ColumnarFilterCompiler.class);
        rows = server.getInstance(PageFunctionCompiler.class);
    }

    /** The server's settings that change what an expression means. */
    String settings() {
        return Boolean.toString(planner.isLegacyVarcharToCharCoercion());
    }

    /** The engine passes the whole filter as one opaque conjunct, beside those that it could translate. */
    Optional<ScanCondition> condition(Constraint constraint) {
        return ConnectorExpressions.extractConjuncts(constraint.getExpression()).stream()
                .filter(conjunct -> conjunct instanceof Call call
                        && call.getFunctionName().equals(EngineExpressions.ENGINE_EXPRESSION_FUNCTION_NAME))
                .map(call ->
                        ((Slice) requireNonNull(((Constant) call.getChildren().getFirst()).getValue())).toStringUtf8())
                .findFirst()
                .map(json -> new ScanCondition(json, () -> codec.fromJson(json), constraint.getAssignments()));
    }

    Supplier<FilterEvaluator> compile(Session session, Expression filter, Map<Symbol, Integer> layout) {

        return FilterEvaluator.createColumnarFilterEvaluator(
                        SystemSessionProperties.isColumnarFilterEvaluationEnabled(session),
                        Optional.of(filter),
                        layout,
                        columnar,
                        SystemSessionProperties.isAdaptiveFilterReorderingEnabled(session))
                .orElseGet(() -> {
                    Supplier<PageFilter> compiled = rows.compileFilter(filter, layout, Optional.empty());
                    return () -> new PageFilterEvaluator(compiled.get());
                });
    }
}
