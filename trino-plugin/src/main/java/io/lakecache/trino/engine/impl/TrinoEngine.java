package io.lakecache.trino.engine.impl;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Caller;
import io.lakecache.trino.engine.CompiledFilter;
import io.lakecache.trino.engine.Engine;
import io.lakecache.trino.engine.EngineFilter;
import io.trino.FullConnectorSession;
import io.trino.Session;
import io.trino.operator.project.SelectedPositions;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.gen.columnar.FilterEvaluator;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Describes and compiles filters with the engine's own code. */
public final class TrinoEngine implements Engine {
    /** Some 40,000 items of an IN list. A larger filter runs uncached. */
    static final int MAX_EXPRESSION_BYTES = 4 << 20;

    private final Compilers compilers;
    private final Fingerprint version;

    public TrinoEngine(ConnectorContext context) {
        compilers = new Compilers(context);
        // The JVM supplies the Unicode and time zone tables.
        version = Fingerprint.of("trino")
                .add(context.getSpiVersion())
                .add(Runtime.version().toString())
                .add(compilers.settings())
                .build();
        Functions.load();
    }

    @Override
    public Optional<EngineFilter> describe(
            ConnectorSession session, Constraint constraint, Function<ColumnHandle, Optional<Fingerprint>> columnIds) {
        ScanCondition condition = compilers.condition(constraint).orElse(null);
        if (condition == null) {
            return Optional.empty();
        }
        Function<String, Optional<Fingerprint>> symbolIds =
                symbol -> Optional.ofNullable(condition.columns().get(symbol)).flatMap(columnIds);
        Expression whole = condition.expression();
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
        String json = symbols.isEmpty()
                ? ""
                : cacheable.size() == conjuncts.size() ? condition.json().get() : compilers.codec.toJson(filter);
        if (json.isEmpty() || json.length() > MAX_EXPRESSION_BYTES) {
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
                json,
                symbols,
                symbols.stream()
                        .map(symbol -> requireNonNull(condition.columns().get(symbol)))
                        .toList()));
    }

    @Override
    public CompiledFilter compile(ConnectorSession connectorSession, String expression, List<String> symbols) {
        Session session = ((FullConnectorSession) connectorSession).getSession();
        Expression filter = compilers.codec.fromJson(expression);
        Map<Symbol, Integer> layout = new HashMap<>();
        SymbolsExtractor.extractUnique(filter).forEach(symbol -> layout.put(symbol, symbols.indexOf(symbol.name())));
        Supplier<FilterEvaluator> evaluators = compilers.compile(session, filter, layout);
        TupleDomain<Integer> domain = DomainTranslator.getExtractionResult(compilers.planner, session, filter)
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
        return compilers.planner.getBlockEncodingSerde();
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
