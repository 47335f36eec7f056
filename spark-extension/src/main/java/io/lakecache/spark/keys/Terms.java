package io.lakecache.spark.keys;

import static java.util.Objects.requireNonNull;

import io.lakecache.filter.Interval;
import io.lakecache.filter.Term;
import io.lakecache.filter.Value;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Scala;
import java.math.RoundingMode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** Describes conjuncts as terms. {@code columns} has the ids of the attributes that may be cached. */
public record Terms(Map<ExprId, Fingerprint> columns) {
    /** {@code ids} has null for an attribute that is never cached. */
    public static Terms over(List<? extends Attribute> output, List<@Nullable Fingerprint> ids) {
        Map<ExprId, Fingerprint> columns = new HashMap<>();
        for (int column = 0; column < ids.size(); column++) {
            Fingerprint id = ids.get(column);
            if (id != null) {
                columns.put(output.get(column).exprId(), id);
            }
        }
        return new Terms(columns);
    }

    /** Empty if the conjunct cannot be cached. */
    public Optional<Term> of(Expression conjunct) {
        return of(conjunct, 0);
    }

    public Optional<Fingerprint> id(Expression expression) {
        return ExpressionKey.of(expression, columns);
    }

    /** Whether two values of the type are equal only if they are the same. */
    public static boolean hasPlainEquality(DataType type) {
        return type instanceof IntegralType
                || type instanceof DecimalType
                || type instanceof DateType
                || type instanceof TimestampType
                || type instanceof TimestampNTZType
                || type instanceof BooleanType
                || type instanceof BinaryType
                || (type instanceof StringType text && text.collationId() == 0);
    }

    private Optional<Term> of(Expression written, int depth) {
        Expression node = written instanceof GreaterThan more
                ? new LessThan(/* left= */ more.right(), /* right= */ more.left())
                : written instanceof GreaterThanOrEqual more
                        ? new LessThanOrEqual(/* left= */ more.right(), /* right= */ more.left())
                        : written;
        Optional<Term> oneOf = oneOf(node);
        if (oneOf.isPresent()) {
            return oneOf;
        }
        if (node instanceof Or && depth < Term.MAX_DEPTH) {
            return anyOf(node, depth);
        }
        if (node instanceof EqualTo || node instanceof EqualNullSafe) {
            List<Fingerprint> sides = Scala.list(node.children()).stream()
                    .flatMap(side -> id(side).stream())
                    .toList();
            return sides.size() < 2
                    ? Optional.empty()
                    : Optional.of(new Term.Opaque(
                            Fingerprint.of(node.nodeName()).addUnordered(sides).build()));
        }
        return id(node).map(Term.Opaque::new);
    }

    private Optional<Term> anyOf(Expression node, int depth) {
        List<List<Term>> branches = new ArrayList<>();
        for (Expression branch : flatten(node, Or.class)) {
            List<Expression> parts = flatten(branch, And.class);
            List<Term> terms =
                    parts.stream().flatMap(part -> of(part, depth + 1).stream()).toList();
            if (terms.size() < parts.size()) {
                return Optional.empty();
            }
            branches.add(terms);
        }
        return Optional.of(Term.AnyOf.of(branches));
    }

    private Optional<Term> oneOf(Expression node) {
        if (node instanceof IsNotNull check) {
            return oneOf(check.child(), List.of(Interval.ALL));
        } else if (node instanceof InSet list && hasPlainEquality(list.child().dataType())) {
            return points(list.child(), new ArrayList<>(CollectionConverters.asJava(list.hset())));
        } else if (node instanceof In list
                && hasPlainEquality(list.value().dataType())
                && list.list().forall(item -> item instanceof Literal)) {
            return points(
                    list.value(),
                    Scala.list(list.list()).stream()
                            .map(item -> ((Literal) item).value())
                            .toList());
        } else if (node instanceof EqualTo || node instanceof LessThan || node instanceof LessThanOrEqual) {
            return comparison((BinaryComparison) node);
        }
        return Optional.empty();
    }

    private Optional<Term> comparison(BinaryComparison node) {
        boolean upperBound = node.right() instanceof Literal;
        Expression subject = upperBound ? node.left() : node.right();
        Value bound = (upperBound ? node.right() : node.left()) instanceof Literal constant && constant.value() != null
                ? value(constant.value(), subject.dataType())
                : null;
        if (bound == null) {
            return Optional.empty();
        }
        boolean included = node instanceof LessThanOrEqual;
        return oneOf(
                subject,
                List.of(
                        node instanceof EqualTo
                                ? Interval.point(bound)
                                : upperBound
                                        ? new Interval(null, false, bound, included)
                                        : new Interval(bound, included, null, false)));
    }

    /** A null in the list never makes it true. */
    public Optional<Term> points(Expression subject, List<?> items) {
        DataType type = subject.dataType();
        return oneOf(
                subject,
                items.stream()
                        .filter(Objects::nonNull)
                        .map(item -> requireNonNull(value(item, type)))
                        .distinct()
                        .map(Interval::point)
                        .toList());
    }

    private Optional<Term> oneOf(Expression subject, List<Interval> ranges) {
        return id(subject).map(id -> Term.OneOf.of(id, ranges, false));
    }

    /** Null for a type whose order we do not know. */
    public static @Nullable Value value(Object constant, DataType type) {
        if (type instanceof DoubleType || type instanceof FloatType) {
            return Value.of(((Number) constant).doubleValue());
        } else if (!hasPlainEquality(type)) {
            return null;
        } else if (constant instanceof Decimal decimal) {
            return Value.of(decimal.toJavaBigDecimal()
                    .setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY)
                    .unscaledValue());
        } else if (constant instanceof UTF8String text) {
            return Value.of(text.getBytes());
        } else if (constant instanceof Boolean truth) {
            return Value.of(truth ? 1L : 0L);
        }
        return constant instanceof byte[] bytes ? Value.of(bytes) : Value.of(((Number) constant).longValue());
    }

    private static List<Expression> flatten(Expression node, Class<? extends BinaryOperator> operator) {
        List<Expression> operands = new ArrayList<>();
        Deque<Expression> open = new ArrayDeque<>(List.of(node));
        while (!open.isEmpty()) {
            Expression next = open.pop();
            if (operator.isInstance(next)) {
                open.push(operator.cast(next).right());
                open.push(operator.cast(next).left());
            } else {
                operands.add(next);
            }
        }
        return operands;
    }
}
