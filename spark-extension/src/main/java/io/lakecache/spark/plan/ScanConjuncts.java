package io.lakecache.spark.plan;

import com.google.common.base.Suppliers;
import io.lakecache.filter.Term;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.joins.JoinFilter;
import io.lakecache.spark.joins.JoinKeys;
import io.lakecache.spark.joins.KeySet;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Rewrites;
import io.lakecache.spark.node.Scala;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.execution.ScalarSubquery;

/** The conditions of one scan that can be cached, its own and those of joins, by their terms' ids. */
final class ScanConjuncts {
    private final Map<Fingerprint, Term> terms = new LinkedHashMap<>();
    private final Map<Fingerprint, Expression> own = new HashMap<>();
    private final Map<Fingerprint, Join> joins = new HashMap<>();

    private final Map<Fingerprint, Expression> asWritten = new HashMap<>();
    private boolean leftOut;

    private record Join(Fingerprint probe, List<Expression> probeKeys, Supplier<Optional<KeySet>> keys) {}

    ScanConjuncts(ScanSpec spec, Terms describer, JoinKeys collector) {
        for (Expression written : spec.conjuncts()) {
            Expression conjunct = withResults(written);
            describer
                    .of(conjunct)
                    .ifPresentOrElse(
                            term -> {
                                terms.put(term.id(), term);
                                own.putIfAbsent(term.id(), conjunct);
                                asWritten.putIfAbsent(term.id(), written);
                            },
                            () -> leftOut = true);
        }
        for (JoinFilter join : spec.joins()) {
            describer
                    .id(new CreateArray(Scala.seq(join.probeKeys()), false))
                    .ifPresent(probe -> collector.name(join).ifPresent(name -> {
                        Term term = new Term.Opaque(Fingerprint.of("join filter")
                                .add(probe)
                                .add(name)
                                .build());
                        terms.put(term.id(), term);
                        joins.put(
                                term.id(),
                                new Join(probe, join.probeKeys(), Suppliers.memoize(() -> collector.collect(join))));
                    }));
        }
    }

    /** Spark infers a null check for each column that a condition reads. With those, equal filters would seldom look alike. */
    void dropInferredNullChecks() {
        Set<Expression> read = Stream.concat(
                        own.values().stream().filter(conjunct -> !(conjunct instanceof IsNotNull)),
                        joins.values().stream().flatMap(join -> join.probeKeys().stream()))
                .flatMap(expression -> Scala.list(expression.references().toSeq()).stream())
                .map(Attribute::canonicalized)
                .collect(Collectors.toSet());
        terms.keySet()
                .removeIf(id -> own.get(id) instanceof IsNotNull check
                        && read.contains(check.child().canonicalized()));
    }

    List<Term> terms() {
        return List.copyOf(terms.values());
    }

    /** Whether one of the scan's own conditions cannot be cached. */
    boolean hasLeftOut() {
        return leftOut;
    }

    /** Without the results of subqueries, which are the data of other tables. */
    List<Expression> written() {
        return terms.keySet().stream()
                .flatMap(id -> Stream.ofNullable(asWritten.get(id)))
                .toList();
    }

    List<Expression> joinKeys() {
        return joins.values().stream()
                .flatMap(join -> join.probeKeys().stream())
                .toList();
    }

    /** A join stands for the keys that it has now, and for nothing if those cannot be had. */
    Optional<Fingerprint> currentId(Fingerprint term) {
        Join join = joins.get(term);
        return join == null
                ? Optional.of(term)
                : join.keys()
                        .get()
                        .map(keys -> Fingerprint.of("join keys")
                                .add(join.probe())
                                .add(keys.id())
                                .build());
    }

    /** Joins come last, since they cost most to evaluate. */
    List<Expression> expressions(Set<Fingerprint> ids) {
        return terms.keySet().stream()
                .filter(ids::contains)
                .flatMap(id -> {
                    Join join = joins.get(id);
                    return join == null
                            ? Optional.ofNullable(own.get(id)).stream()
                            : join.keys().get().map(keys -> keys.mayContain(join.probeKeys())).stream();
                })
                .toList();
    }

    /** Scalar subqueries, and the Bloom filters of Spark's runtime filters, have run by the time that their scan does. */
    private static Expression withResults(Expression conjunct) {
        try {
            return Rewrites.replace(
                    conjunct, node -> node instanceof ScalarSubquery subquery ? subquery.toLiteral() : null);
        } catch (IllegalArgumentException notRun) {
            return conjunct;
        }
    }
}
