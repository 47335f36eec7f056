package io.lakecache.trino.engine.impl;

import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slice;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Caller;
import io.lakecache.trino.engine.CompiledFilter;
import io.lakecache.trino.engine.Engine;
import io.lakecache.trino.engine.EngineFilter;
import io.trino.FullConnectorSession;
import io.trino.Session;
import io.trino.SystemSessionProperties;
import io.trino.operator.project.SelectedPositions;
import io.trino.plugin.base.expression.ConnectorExpressions;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.PlannerContext;
import io.trino.sql.gen.PageFunctionCompiler;
import io.trino.sql.gen.columnar.ColumnarFilterCompiler;
import io.trino.sql.gen.columnar.FilterEvaluator;
import io.trino.sql.gen.columnar.PageFilterEvaluator;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.EngineExpressions;
import io.trino.sql.planner.InternalConnectorExpressionEvaluator;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reaches the engine's planner context through the evaluator that it hands to connectors. */
public final class TrinoEngine implements Engine {
    /** Some 40,000 items of an IN list. A larger filter runs uncached. */
    private static final int MAX_EXPRESSION_BYTES = 4 << 20;

    private static final int COMPILED_FILTERS = 200;

    private final PlannerContext planner;
    private final ColumnarFilterCompiler columnarCompiler;
    private final PageFunctionCompiler rowCompiler;
    private final Fingerprint version;

    public TrinoEngine(ConnectorContext context) throws ReflectiveOperationException {
        Field field = InternalConnectorExpressionEvaluator.class.getDeclaredField("plannerContext");
        field.setAccessible(true);
        planner = (PlannerContext) field.get(context.getExpressionEvaluator());
        columnarCompiler = new ColumnarFilterCompiler(planner, COMPILED_FILTERS);
        rowCompiler = new PageFunctionCompiler(
                planner.getFunctionManager(), planner.getMetadata(), planner.getTypeManager(), COMPILED_FILTERS);
        // The JVM supplies the Unicode and time zone tables.
        version = Fingerprint.of("trino")
                .add(context.getSpiVersion())
                .add(Runtime.version().toString())
                .add(planner.isLegacyVarcharToCharCoercion())
                .build();
        Functions.load();
    }

    @Override
    public Optional<EngineFilter> describe(
            ConnectorSession session, Constraint constraint, Function<ColumnHandle, Optional<Fingerprint>> columnIds) {
        Optional<Slice> json =
                engineExpression(constraint.getExpression()).filter(text -> text.length() <= MAX_EXPRESSION_BYTES);
        if (json.isEmpty()) {
            return Optional.empty();
        }
        Function<String, Optional<Fingerprint>> symbolIds = symbol ->
                Optional.ofNullable(constraint.getAssignments().get(symbol)).flatMap(columnIds);
        Expression whole = planner.getExpressionCodec().fromJson(json.get().toStringUtf8());
        List<Expression> conjuncts = IrUtils.extractConjuncts(whole);
        List<Expression> cacheable = conjuncts.stream()
                .filter(conjunct -> Functions.allKnown(conjunct)
                        && SymbolsExtractor.extractUnique(conjunct).stream()
                                .allMatch(
                                        symbol -> symbolIds.apply(symbol.name()).isPresent()))
                .toList();
        Expression filter = cacheable.size() == conjuncts.size() ? whole : IrUtils.and(cacheable);
        List<String> symbols = SymbolsExtractor.extractUnique(filter).stream()
                .map(Symbol::name)
                .sorted()
                .toList();
        if (symbols.isEmpty()) {
            return Optional.empty();
        }
        Fingerprint.Builder id = Fingerprint.of("filter")
                .add(version)
                .add(session.getTimeZoneKey().getId())
                .add(session.getLocale().toLanguageTag());
        new ExpressionKey(id, blockSerde(), symbol -> symbolIds.apply(symbol).orElseThrow()).add(filter);
        return Optional.of(new EngineFilter(
                id.build(),
                Functions.allTrinos(filter),
                cacheable.size() == conjuncts.size()
                        ? json.get().toStringUtf8()
                        : planner.getExpressionCodec().toJson(filter),
                symbols,
                symbols.stream()
                        .map(symbol ->
                                requireNonNull(constraint.getAssignments().get(symbol)))
                        .toList()));
    }

    @Override
    public CompiledFilter compile(ConnectorSession connectorSession, String expression, List<String> symbols) {
        Session session = ((FullConnectorSession) connectorSession).getSession();
        Expression filter = planner.getExpressionCodec().fromJson(expression);
        Map<Symbol, Integer> layout = new HashMap<>();
        SymbolsExtractor.extractUnique(filter).forEach(symbol -> layout.put(symbol, symbols.indexOf(symbol.name())));
        Supplier<FilterEvaluator> evaluators = FilterEvaluator.createColumnarFilterEvaluator(
                        SystemSessionProperties.isColumnarFilterEvaluationEnabled(session),
                        Optional.of(filter),
                        layout,
                        columnarCompiler,
                        SystemSessionProperties.isAdaptiveFilterReorderingEnabled(session))
                .orElseGet(() -> {
                    Supplier<io.trino.operator.project.PageFilter> compiled =
                            rowCompiler.compileFilter(filter, layout, Optional.empty());
                    return () -> new PageFilterEvaluator(compiled.get());
                });
        TupleDomain<Integer> domain = DomainTranslator.getExtractionResult(planner, session, filter)
                .getTupleDomain()
                .transformKeys(layout::get);
        return new Compiled(domain, evaluators);
    }

    @Override
    public Caller caller(ConnectorSession connectorSession, String catalog) {
        Session session = ((FullConnectorSession) connectorSession).getSession();
        return new Caller(session.getCatalog(), session.getSchema(), session.getCatalogProperties(catalog));
    }

    @Override
    public BlockEncodingSerde blockSerde() {
        return planner.getBlockEncodingSerde();
    }

    /** The engine passes the whole filter as one opaque conjunct, beside those that it could translate. */
    private static Optional<Slice> engineExpression(ConnectorExpression constraint) {
        return ConnectorExpressions.extractConjuncts(constraint).stream()
                .filter(conjunct -> conjunct instanceof io.trino.spi.expression.Call call
                        && call.getFunctionName().equals(EngineExpressions.ENGINE_EXPRESSION_FUNCTION_NAME))
                .map(call -> (Slice)
                        ((io.trino.spi.expression.Constant) call.getChildren().getFirst()).getValue())
                .findFirst();
    }

    private static int[] range(int start, int end) {
        int[] positions = new int[end - start];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = start + i;
        }
        return positions;
    }

    private record Compiled(TupleDomain<Integer> impliedDomain, Supplier<FilterEvaluator> evaluators)
            implements CompiledFilter {
        @Override
        public Evaluator newEvaluator() {
            FilterEvaluator evaluator = evaluators.get();
            return (session, page) -> {
                SelectedPositions selected = evaluator
                        .evaluate(session, SelectedPositions.positionsRange(0, page.getPositionCount()), page)
                        .selectedPositions();
                int end = selected.getOffset() + selected.size();
                return selected.isList()
                        ? Arrays.copyOfRange(selected.getPositions(), selected.getOffset(), end)
                        : range(selected.getOffset(), end);
            };
        }
    }
}
