package io.lakecache.trino.engine.impl;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.filter.Term;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Refusals;
import io.lakecache.result.ResultCache;
import io.lakecache.trino.engine.Blocks;
import io.lakecache.trino.engine.Caller;
import io.lakecache.trino.engine.CompiledFilter;
import io.lakecache.trino.engine.Conjunct;
import io.lakecache.trino.engine.Engine;
import io.lakecache.trino.engine.EngineFilter;
import io.lakecache.trino.engine.impl.endpoint.Endpoint;
import io.trino.FullConnectorSession;
import io.trino.Session;
import io.trino.operator.project.SelectedPositions;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.Constraint;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.sql.gen.columnar.FilterEvaluator;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.ExpressionFormatter;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.SymbolsExtractor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Describes and compiles filters with the engine's own code. */
public final class TrinoEngine implements Engine {
    /** Some 40,000 items of an IN list. A larger filter runs uncached. */
    private static final int MAX_EXPRESSION_BYTES = 4 << 20;

    private final Compilers compilers;
    private final Fingerprint version;
    private final Cache<Fingerprint, Parsed> parsed = Caffeine.newBuilder()
            .maximumWeight(4L * MAX_EXPRESSION_BYTES)
            .weigher((Fingerprint _, Parsed filter) -> filter.bytes())
            .executor(Runnable::run)
            .build();

    private record Parsed(List<Conjunct> conjuncts, int bytes) {}

    /** {@code columns} has the id of each of the expression's symbols. */
    private record EngineConjunct(
            Term term,
            TupleDomain<Fingerprint> implied,
            Map<String, Fingerprint> columns,
            Supplier<Expression> expression)
            implements Conjunct {
        @Override
        public String text() {
            return ExpressionFormatter.formatExpression(expression.get());
        }
    }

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
            ConnectorSession session,
            Constraint constraint,
            Function<ColumnHandle, Optional<Fingerprint>> columnIds,
            Consumer<String> refusals) {
        ScanCondition condition = compilers.condition(constraint).orElse(null);
        if (condition == null) {
            return Optional.empty();
        }
        if (condition.json().length() > MAX_EXPRESSION_BYTES) {
            refusals.accept("the filter takes more than 4 MB");
            return Optional.empty();
        }
        Function<String, Optional<Fingerprint>> symbolIds =
                symbol -> Optional.ofNullable(condition.columns().get(symbol)).flatMap(columnIds);
        Expression whole = condition.expression().get();
        List<Expression> conjuncts = IrUtils.extractConjuncts(whole);
        List<Expression> cacheable = conjuncts.stream()
                .filter(conjunct -> Functions.allKnown(conjunct)
                        && SymbolsExtractor.extractUnique(conjunct).stream()
                                .allMatch(
                                        symbol -> symbolIds.apply(symbol.name()).isPresent()))
                .toList();
        if (cacheable.size() < conjuncts.size()) {
            refusals.accept(Refusals.CONDITION);
        }
        Expression filter = cacheable.size() == conjuncts.size() ? whole : IrUtils.and(cacheable);
        List<String> symbols = SymbolsExtractor.extractUnique(filter).stream()
                .map(Symbol::name)
                .sorted()
                .toList();
        if (symbols.isEmpty()) {
            return Optional.empty();
        }
        Fingerprint structure = new ExpressionKey(
                        blockSerde(), symbol -> symbolIds.apply(symbol).orElseThrow())
                .of(filter);
        return Optional.of(new EngineFilter(
                Fingerprint.of("whole filter")
                        .add(scope(session))
                        .add(structure)
                        .build(),
                Functions.allTrinos(filter),
                cacheable.size() == conjuncts.size() ? condition.json() : compilers.codec.toJson(filter),
                symbols,
                symbols.stream()
                        .map(symbol -> requireNonNull(condition.columns().get(symbol)))
                        .toList()));
    }

    @Override
    public Fingerprint scope(ConnectorSession session) {
        return Fingerprint.of("scope")
                .add(version)
                .add(session.getTimeZoneKey().getId())
                .add(session.getLocale().toLanguageTag())
                .build();
    }

    @Override
    public List<Conjunct> conjuncts(
            ConnectorSession connectorSession,
            Fingerprint filter,
            Supplier<String> expression,
            Function<String, Fingerprint> columnIds) {
        Session session = ((FullConnectorSession) connectorSession).getSession();
        return requireNonNull(parsed.get(filter, _ -> {
                    String json = expression.get();
                    Terms terms = new Terms(compilers.planner, session, columnIds);
                    return new Parsed(
                            IrUtils.extractConjuncts(compilers.codec.fromJson(json)).stream()
                                    .<Conjunct>map(conjunct -> new EngineConjunct(
                                            terms.of(conjunct),
                                            impliedById(
                                                    DomainTranslator.getExtractionResult(
                                                                    compilers.planner, session, conjunct)
                                                            .getTupleDomain(),
                                                    columnIds),
                                            SymbolsExtractor.extractUnique(conjunct).stream()
                                                    .map(Symbol::name)
                                                    .collect(Collectors.toMap(name -> name, columnIds)),
                                            () -> conjunct))
                                    .toList(),
                            json.length());
                }))
                .conjuncts();
    }

    @Override
    public Conjunct conjunct(Fingerprint column, Domain domain) {
        Reference symbol = new Reference(domain.getType(), "join " + column);
        return new EngineConjunct(
                Terms.of(column, domain)
                        .orElseGet(() -> new Term.Opaque(Fingerprint.of("join")
                                .add(column)
                                .add(Blocks.id(blockSerde(), domain))
                                .build())),
                TupleDomain.withColumnDomains(Map.of(column, domain)),
                Map.of(symbol.name(), column),
                () -> new DomainTranslator(compilers.planner.getMetadata()).toPredicate(domain, symbol));
    }

    @Override
    public CompiledFilter compile(ConnectorSession session, List<Conjunct> conjuncts) {
        List<EngineConjunct> parts =
                conjuncts.stream().map(EngineConjunct.class::cast).toList();
        Expression filter =
                IrUtils.and(parts.stream().map(part -> part.expression().get()).toList());
        Map<String, Fingerprint> ids = new HashMap<>();
        parts.forEach(part -> ids.putAll(part.columns()));
        List<Fingerprint> columns = new ArrayList<>();
        Map<Symbol, Integer> layout = new HashMap<>();
        for (Symbol symbol : SymbolsExtractor.extractUnique(filter)) {
            layout.put(symbol, columns.size());
            columns.add(requireNonNull(ids.get(symbol.name())));
        }
        return new Compiled(columns, compilers.compile(((FullConnectorSession) session).getSession(), filter, layout));
    }

    /** Two symbols may stand for one column. */
    private static TupleDomain<Fingerprint> impliedById(
            TupleDomain<Symbol> implied, Function<String, Fingerprint> columnIds) {
        return implied.getDomains()
                .map(domains -> TupleDomain.withColumnDomains(domains.entrySet().stream()
                        .collect(Collectors.toMap(
                                domain -> columnIds.apply(domain.getKey().name()),
                                Map.Entry::getValue,
                                Domain::intersect))))
                .orElse(TupleDomain.none());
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

    @Override
    public Runnable openEndpoint(int port, String catalog, ResultCache cache) {
        return Endpoint.start(compilers.server, port, catalog, cache);
    }

    private static int[] range(int start, int end) {
        int[] positions = new int[end - start];
        for (int i = 0; i < positions.length; i++) {
            positions[i] = start + i;
        }
        return positions;
    }

    private record Compiled(List<Fingerprint> columns, Supplier<FilterEvaluator> evaluators) implements CompiledFilter {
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
