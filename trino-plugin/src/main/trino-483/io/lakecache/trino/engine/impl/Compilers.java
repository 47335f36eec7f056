package io.lakecache.trino.engine.impl;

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

/** Reaches the engine's planner context through the evaluator that it hands to connectors. */
final class Compilers {
    private static final int COMPILED_FILTERS = 200;

    final PlannerContext planner;
    final JsonCodec<Expression> codec;
    private final ColumnarFilterCompiler columnar;
    private final PageFunctionCompiler rows;

    Compilers(ConnectorContext context) {
        planner = Fields.read(context.getExpressionEvaluator(), "plannerContext", PlannerContext.class);
        codec = planner.getExpressionCodec();
        columnar = new ColumnarFilterCompiler(planner, COMPILED_FILTERS);
        rows = new PageFunctionCompiler(
                planner.getFunctionManager(), planner.getMetadata(), planner.getTypeManager(), COMPILED_FILTERS);
    }

    /** The server's settings that change what an expression means. */
    String settings() {
        return Boolean.toString(planner.isLegacyVarcharToCharCoercion());
    }

    /** The engine passes the whole filter as one opaque conjunct, beside those that it could translate. */
    Optional<ScanCondition> condition(Constraint constraint, Runnable tooLong) {
        Optional<Slice> written = ConnectorExpressions.extractConjuncts(constraint.getExpression()).stream()
                .filter(conjunct -> conjunct instanceof Call call
                        && call.getFunctionName().equals(EngineExpressions.ENGINE_EXPRESSION_FUNCTION_NAME))
                .map(call -> (Slice) ((Constant) call.getChildren().getFirst()).getValue())
                .findFirst();
        if (written.isPresent() && written.get().length() > TrinoEngine.MAX_EXPRESSION_BYTES) {
            tooLong.run();
            return Optional.empty();
        }
        return written.map(json -> new ScanCondition(
                codec.fromJson(json.toStringUtf8()), constraint.getAssignments(), json::toStringUtf8));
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
