package io.lakecache.spark.keys;

import io.lakecache.key.Fingerprint;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.Product;
import scala.collection.Iterable;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Writes the structure of an expression into a key: each node's class and constructor arguments. Anything that is not
 * Spark's own, or whose arguments we cannot write down, is refused.
 */
public sealed class ExpressionKey permits PlanKey {
    private static final Pattern SPARKS_OWN =
            Pattern.compile("org\\.apache\\.spark\\.(sql\\.(catalyst|types|errors|internal\\.types)|unsafe|util)\\.");

    private final Map<ExprId, Fingerprint> columns;
    private final Map<ExprId, Integer> variables = new HashMap<>();
    private Fingerprint.Builder key;
    private @Nullable Object refused;

    ExpressionKey(String kind, Map<ExprId, Fingerprint> columns) {
        this.key = Fingerprint.of(kind);
        this.columns = columns;
    }

    /** Empty if the expression cannot be cached, or reads an attribute that is not among {@code columns}. */
    static Optional<Fingerprint> of(Expression expression, Map<ExprId, Fingerprint> columns) {
        return new ExpressionKey("expression", columns).build(expression);
    }

    /** Empty if the row holds a value that we cannot write down. */
    public static Optional<Fingerprint> of(InternalRow row, StructType schema) {
        ExpressionKey writer = new ExpressionKey("row", Map.of());
        return writer.addValue(row, schema) ? Optional.of(writer.key.build()) : Optional.empty();
    }

    final Optional<Fingerprint> build(Object root) {
        return add(root) ? Optional.of(key.build()) : Optional.empty();
    }

    final Fingerprint.Builder key() {
        return key;
    }

    final boolean add(@Nullable Object part) {
        if (part == null) {
            key.add("null");
            return true;
        }
        // A struct type is a collection of its fields too.
        if (part instanceof Iterable<?> items && !(part instanceof DataType)) {
            return addAll(CollectionConverters.asJavaCollection(items), items instanceof Seq);
        }
        key.add(part.getClass().getName());
        boolean written = addObject(part);
        refused = written || refused != null ? refused : part;
        return written;
    }

    /** The innermost part that could not be written down. */
    final @Nullable Object refused() {
        return refused;
    }

    /** The object's class has been written. */
    boolean addObject(Object part) {
        if (part instanceof Expression expression) {
            return addExpression(expression);
        } else if (part instanceof DataType type) {
            key.add(type.json());
            return !type.existsRecursively(nested -> nested instanceof UserDefinedType);
        } else if (part instanceof UTF8String text) {
            key.add(text.getBytes());
        } else if (part instanceof byte[] bytes) {
            key.add(bytes);
        } else if (part instanceof Decimal decimal) {
            key.add(decimal.toJavaBigDecimal().toString());
        } else if (part instanceof Class<?> type) {
            key.add(type.getName());
        } else if (isScalar(part)) {
            key.add(part.toString());
        } else if (!(part instanceof QueryContext)) {
            // A query context only says where in the statement an error arose.
            return (isSparksOwn(part.getClass()) || part.getClass().getName().startsWith("scala.")) && addFields(part);
        }
        return true;
    }

    private boolean addExpression(Expression node) {
        if (node instanceof AttributeReference attribute) {
            Fingerprint column = columns.get(attribute.exprId());
            if (column != null) {
                key.add(column);
            }
            return column != null;
        } else if (node instanceof NamedLambdaVariable variable) {
            key.add(variables.computeIfAbsent(variable.exprId(), id -> variables.size()));
            return add(variable.dataType());
        } else if (node instanceof Literal literal) {
            return add(literal.dataType()) && addValue(literal.value(), literal.dataType());
        } else if (node instanceof Cast cast && readsToday(cast)) {
            key.add(LocalDate.now(cast.zoneId()).toEpochDay());
        }
        boolean foreign = node instanceof UserDefinedExpression
                || node instanceof PlanExpression
                || node instanceof CallMethodViaReflection
                || (node instanceof StaticInvoke call && !isSparksOwn(call.staticObject()));
        return !foreign && isSparksOwn(node.getClass()) && addFields(node);
    }

    /** A time without a date becomes a timestamp of today. */
    private static boolean readsToday(Cast cast) {
        return cast.dataType()
                        .existsRecursively(type -> type instanceof TimestampType || type instanceof TimestampNTZType)
                && cast.child()
                        .dataType()
                        .existsRecursively(type ->
                                type instanceof StringType || type instanceof TimeType || type instanceof VariantType);
    }

    final boolean addValue(@Nullable Object value, DataType type) {
        if (value instanceof ArrayData array && type instanceof ArrayType arrayType) {
            key.add(array.numElements());
            return IntStream.range(0, array.numElements())
                    .allMatch(i -> addValue(
                            array.isNullAt(i) ? null : array.get(i, arrayType.elementType()), arrayType.elementType()));
        } else if (value instanceof MapData map && type instanceof MapType mapType) {
            return addValue(map.keyArray(), ArrayType.apply(mapType.keyType()))
                    && addValue(map.valueArray(), ArrayType.apply(mapType.valueType()));
        } else if (value instanceof InternalRow row && type instanceof StructType struct) {
            key.add(row.numFields());
            return IntStream.range(0, row.numFields())
                    .allMatch(i -> addValue(
                            row.isNullAt(i) ? null : row.get(i, struct.apply(i).dataType()),
                            struct.apply(i).dataType()));
        }
        return add(value);
    }

    /** A case class is its fields, and a singleton is its class. */
    final boolean addFields(Object part) {
        if (part instanceof Product product) {
            return IntStream.range(0, product.productArity()).allMatch(field -> add(product.productElement(field)));
        }
        return part.getClass().getName().endsWith("$");
    }

    private boolean addAll(Collection<?> items, boolean ordered) {
        key.add(ordered).add(items.size());
        if (ordered) {
            return items.stream().allMatch(this::add);
        }
        Fingerprint.Builder outer = key;
        List<Fingerprint> ids = new ArrayList<>();
        for (Object item : items) {
            key = Fingerprint.of("item");
            build(item).ifPresent(ids::add);
        }
        key = outer.addUnordered(ids);
        return ids.size() == items.size();
    }

    private static boolean isScalar(Object part) {
        return part instanceof String
                || part instanceof Number
                || part instanceof Boolean
                || part instanceof Character
                || part instanceof Enum
                || part instanceof Enumeration.Value
                || part instanceof ZoneId
                || part instanceof CalendarInterval;
    }

    static boolean isSparksOwn(Class<?> type) {
        return SPARKS_OWN.matcher(type.getName()).lookingAt();
    }
}
