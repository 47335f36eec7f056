package io.lakecache.trino.engine.impl;

import io.airlift.json.JsonCodec;
import io.airlift.json.JsonCodecFactory;
import io.airlift.json.ObjectMapperProvider;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.block.BlockJsonSerde;
import io.trino.connector.CatalogServiceProvider;
import io.trino.metadata.FunctionManager;
import io.trino.metadata.GlobalFunctionCatalog;
import io.trino.metadata.LanguageFunctionManager;
import io.trino.metadata.LanguageFunctionProvider;
import io.trino.metadata.Metadata;
import io.trino.operator.project.PageFilter;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.Constraint;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeManager;
import io.trino.spi.type.TypeSignature;
import io.trino.sql.PlannerContext;
import io.trino.sql.gen.PageFunctionCompiler;
import io.trino.sql.gen.columnar.ColumnarFilterCompiler;
import io.trino.sql.gen.columnar.FilterEvaluator;
import io.trino.sql.gen.columnar.PageFilterEvaluator;
import io.trino.sql.ir.Expression;
import io.trino.sql.planner.LayoutConstraintEvaluator;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolKeyDeserializer;
import io.trino.sql.relational.RowExpression;
import io.trino.sql.relational.SqlToRowExpressionTranslator;
import io.trino.type.TypeDeserializer;
import io.trino.type.TypeSignatureDeserializer;
import io.trino.type.TypeSignatureKeyDeserializer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts a planner context together from what lies behind the metadata that the engine hands to connectors. */
final class Compilers {
    private static final int COMPILED_FILTERS = 200;

    final PlannerContext planner;
    final JsonCodec<Expression> codec;
    private final ColumnarFilterCompiler columnar;
    private final PageFunctionCompiler rows;

    Compilers(ConnectorContext context) {
        Metadata metadata = Fields.read(context.getMetadataProvider(), "metadata", Metadata.class);
        Metadata manager = Fields.read(metadata, "delegate", Metadata.class);
        LanguageFunctionManager routines =
                Fields.read(manager, "languageFunctionManager", LanguageFunctionManager.class);
        BlockEncodingSerde serde = Fields.read(routines, "blockEncodingSerde", BlockEncodingSerde.class);
        TypeManager types = context.getTypeManager();
        // A cached filter calls global functions only.
        FunctionManager functions = new FunctionManager(
                CatalogServiceProvider.fail(),
                Fields.read(manager, "functions", GlobalFunctionCatalog.class),
                LanguageFunctionProvider.DISABLED);
        planner = new PlannerContext(
                metadata, types.getTypeOperators(), serde, types, functions, routines, context.getTracer());
        ObjectMapperProvider json = new ObjectMapperProvider();
        json.setJsonSerializers(Map.of(Block.class, new BlockJsonSerde.Serializer(serde)));
        json.setJsonDeserializers(Map.of(
                Block.class,
                new BlockJsonSerde.Deserializer(serde),
                Type.class,
                new TypeDeserializer(types),
                TypeSignature.class,
                new TypeSignatureDeserializer()));
        json.setKeyDeserializers(Map.of(
                Symbol.class,
                new SymbolKeyDeserializer(types),
                TypeSignature.class,
                new TypeSignatureKeyDeserializer()));
        codec = new JsonCodecFactory(json).jsonCodec(Expression.class);
        columnar = new ColumnarFilterCompiler(functions, COMPILED_FILTERS);
        rows = new PageFunctionCompiler(functions, COMPILED_FILTERS);
    }

    /** The server's settings that change what an expression means. */
    String settings() {
        return "";
    }

    /** The engine passes the filter only as a method reference, which has captured the evaluator that holds it. */
    Optional<ScanCondition> condition(Constraint constraint, Runnable unusedTooLong) {
        return constraint.predicate().map(reference -> {
            LayoutConstraintEvaluator evaluator = Fields.read(reference, "arg$1", LayoutConstraintEvaluator.class);
            Map<String, ColumnHandle> columns = new HashMap<>();
            Map<?, ?> assignments = Fields.read(evaluator, "assignments", Map.class);
            assignments.forEach((symbol, column) -> columns.put(((Symbol) symbol).name(), (ColumnHandle) column));
            Expression filter = Fields.read(evaluator, "expression", Expression.class);
            return new ScanCondition(filter, columns, () -> codec.toJson(filter));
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
