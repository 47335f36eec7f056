package io.lakecache.trino.engine.impl;

import com.google.inject.Injector;
import io.airlift.json.JsonCodec;
import io.airlift.json.JsonCodecFactory;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.metadata.Metadata;
import io.trino.operator.project.PageFilter;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.Constraint;
import io.trino.sql.PlannerContext;
import io.trino.sql.gen.PageFunctionCompiler;
import io.trino.sql.gen.columnar.ColumnarFilterCompiler;
import io.trino.sql.gen.columnar.FilterEvaluator;
import io.trino.sql.gen.columnar.PageFilterEvaluator;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.LayoutConstraintEvaluator;
import io.trino.sql.planner.Symbol;
import io.trino.sql.relational.RowExpression;
import io.trino.sql.relational.SqlToRowExpressionTranslator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The server's own compilers, reached through the metadata that the engine hands to connectors. */
final class Compilers {
    final Injector server;

    final PlannerContext planner;
    final JsonCodec<Expression> codec;
    private final ColumnarFilterCompiler columnar;
    private final PageFunctionCompiler rows;

    Compilers(ConnectorContext context) {
        Metadata metadata = Fields.read(context.getMetadataProvider(), "metadata", Metadata.class);
        Metadata manager = Fields.read(metadata, "delegate", Metadata.class);
        server = Fields.server(Fields.read(manager, "functions", Object.class));
        planner = server.getInstance(PlannerContext.class);
        codec = server.getInstance(JsonCodecFactory.class).jsonCodec(Expression.class);
        columnar = server.getInstance(ColumnarFilterCompiler.class);
        rows = server.getInstance(PageFunctionCompiler.class);
    }

    /** The server's settings that change what an expression means. */
    String settings() {
        return "";
    }

    /** The engine passes the filter only as a method reference, which has captured the evaluator that holds it. */
    Optional<ScanCondition> condition(Constraint constraint) {
        return constraint.predicate().map(reference -> {
            LayoutConstraintEvaluator evaluator = Fields.read(reference, "arg$1", LayoutConstraintEvaluator.class);
            Map<String, ColumnHandle> columns = new HashMap<>();
            Map<?, ?> assignments = Fields.read(evaluator, "assignments", Map.class);
            assignments.forEach((symbol, column) -> columns.put(((Symbol) symbol).name(), (ColumnHandle) column));
            Expression filter = Fields.read(evaluator, "expression", Expression.class);
            return new ScanCondition(codec.toJson(filter), () -> filter, columns);
        });
    }

    Supplier<FilterEvaluator> compile(Session session, Expression filter, Map<Symbol, Integer> layout) {
        RowExpression translated =
                SqlToRowExpressionTranslator.translate(filter, layout, planner.getMetadata(), planner.getTypeManager());
        return FilterEvaluator.createColumnarFilterEvaluator(
                        SystemSessionProperties.isColumnarFilterEvaluationEnabled(session),
                        Optional.of(translated),
                        columnar)
                .orElseGet(() -> {
                    Supplier<PageFilter> compiled = rows.compileFilter(translated, Optional.empty());
                    return () -> new PageFilterEvaluator(compiled.get());
                });
    }
}
