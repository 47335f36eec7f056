package io.lakecache.spark.iceberg;

import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Pruning;
import io.lakecache.spark.node.Scala;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.SparkV2Filters;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Strategy$;

/** Keeps, of what Iceberg's reader would prune a file by, the part that the filter being learnt holds. */
final class Residuals {
    record Kept(Expression filter, Pruning id) {}

    private final Set<String> learnt;
    private final IdentityHashMap<Expression, String> json = new IdentityHashMap<>();
    private final IdentityHashMap<Expression, Kept> kept = new IdentityHashMap<>();

    Residuals(List<org.apache.spark.sql.catalyst.expressions.Expression> conjuncts) {
        learnt = conjuncts.stream()
                .flatMap(conjunct ->
                        Scala.list(DataSourceV2Strategy$.MODULE$
                                        .translateFilterV2(conjunct)
                                        .toList())
                                .stream())
                .flatMap(predicate -> Optional.ofNullable(SparkV2Filters.convert(predicate)).stream())
                .flatMap(Residuals::conjuncts)
                .map(ExpressionParser::toJson)
                .collect(Collectors.toSet());
    }

    Kept keep(Expression residual) {
        return kept.computeIfAbsent(residual, whole -> {
            List<Expression> parts =
                    conjuncts(whole).filter(part -> learnt.contains(json(part))).toList();
            Fingerprint.Builder id = Fingerprint.of("residual");
            parts.forEach(part -> id.add(json(part)));
            return new Kept(
                    parts.stream().reduce(Expressions.alwaysTrue(), Expressions::and),
                    parts.isEmpty() ? Pruning.NONE : new Pruning(id.build(), false));
        });
    }

    private String json(Expression part) {
        return json.computeIfAbsent(part, ExpressionParser::toJson);
    }

    private static Stream<Expression> conjuncts(Expression filter) {
        return filter instanceof And both
                ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
                : Stream.of(filter);
    }
}
