package io.lakecache.trino.engine.impl;

import io.lakecache.filter.Interval;
import io.lakecache.filter.Term;
import io.lakecache.filter.Value;
import io.lakecache.key.Fingerprint;
import io.lakecache.trino.engine.Values;
import io.trino.Session;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.sql.PlannerContext;
import io.trino.sql.ir.Booleans;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.IrUtils;
import io.trino.sql.ir.Lambda;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.DomainTranslator;
import io.trino.sql.planner.ExpressionNodeInliner;
import io.trino.sql.planner.SymbolsExtractor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Describes conjuncts as terms, by what the engine's own domain translator makes of them. */
record Terms(PlannerContext planner, Session session, Function<String, Fingerprint> columnIds) {

    Term of(Expression conjunct) {
        return of(conjunct, 0);
    }

    /** Empty for a type whose order we do not know. */
    static Optional<Term> of(Fingerprint subject, Domain domain) {
        Function<Object, Value> encoder = Values.encoder(domain.getType());
        if (encoder == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(Term.OneOf.of(
                    subject,
                    domain.getValues().getRanges().getOrderedRanges().stream()
                            .map(range -> interval(range, encoder))
                            .toList(),
                    domain.isNullAllowed()));
        } catch (IllegalArgumentException _) {
            // The two zeros of a floating-point type are apart in a domain, and one value to us.
            return Optional.empty();
        }
    }

    private Term of(Expression node, int depth) {
        return oneOf(node, columnIds)
                .or(() -> ofComputedSubject(node))
                .orElseGet(() -> depth < Term.MAX_DEPTH
                                && node instanceof Logical logical
                                && logical.operator() == Logical.Operator.OR
                        ? Term.AnyOf.of(IrUtils.extractDisjuncts(node).stream()
                                .map(branch -> IrUtils.extractConjuncts(branch).stream()
                                        .map(part -> of(part, depth + 1))
                                        .toList())
                                .toList())
                        : new Term.Opaque(id(node)));
    }

    /** The translator knows only columns, so an expression that is compared with constants is passed off as one. */
    private Optional<Term> ofComputedSubject(Expression node) {
        // A bound value stands before the lambda that uses it.
        List<? extends Expression> operands = Nodes.children(node).stream()
                .filter(child -> !(child instanceof Constant
                        || (child instanceof Lambda body
                                && SymbolsExtractor.extractUnique(body).isEmpty())))
                .toList();
        if (operands.size() != 1 || node.children().size() == 1 || operands.getFirst() instanceof Reference) {
            return Optional.empty();
        }
        Expression subject = operands.getFirst();
        return oneOf(
                ExpressionNodeInliner.replaceExpression(
                        node, Map.of(subject, new Reference(subject.type(), "subject"))),
                _ -> id(subject));
    }

    private Optional<Term> oneOf(Expression node, Function<String, Fingerprint> subjects) {
        DomainTranslator.ExtractionResult result = DomainTranslator.getExtractionResult(planner, session, node);
        return result.getTupleDomain()
                .getDomains()
                .filter(domains ->
                        domains.size() == 1 && result.getRemainingExpression().equals(Booleans.TRUE))
                .map(domains -> domains.entrySet().iterator().next())
                .flatMap(only -> of(subjects.apply(only.getKey().name()), only.getValue()));
    }

    private Fingerprint id(Expression node) {
        return new ExpressionKey(planner.getBlockEncodingSerde(), columnIds).of(node);
    }

    private static Interval interval(Range range, Function<Object, Value> encoder) {
        Value low = range.getLowValue().map(encoder).orElse(null);
        return new Interval(
                low, range.isLowInclusive(), range.getHighValue().map(encoder).orElse(null), range.isHighInclusive());
    }
}
