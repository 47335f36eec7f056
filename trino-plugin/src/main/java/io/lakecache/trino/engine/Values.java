package io.lakecache.trino.engine;

import io.airlift.slice.Slice;
import io.lakecache.filter.Value;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.RealType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Timestamps;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.UuidType;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import java.math.BigInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns Trino's values into those of terms and keys. For a type that Iceberg has, Spark's are the same. */
public final class Values {
    private static final BigInteger PICOS_PER_MILLI = BigInteger.valueOf(1_000_000_000);
    private static final BigInteger PICOS_PER_MICRO = BigInteger.valueOf(1_000_000);

    private Values() {}

    /** Takes a type's native values. Null for a type whose order we do not know. */
    public static @Nullable Function<Object, Value> encoder(Type type) {
        return switch (type) {
            case BigintType _, IntegerType _, SmallintType _, TinyintType _, DateType _, TimeType _ ->
                value -> Value.of((long) value);
            case BooleanType _ -> value -> Value.of((boolean) value ? 1L : 0L);
            case DoubleType _ -> value -> Value.of((double) value);
            case RealType _ -> value -> Value.of((double) Float.intBitsToFloat((int) (long) value));
            case VarcharType _, VarbinaryType _, UuidType _ -> value -> Value.of(((Slice) value).getBytes());
            case DecimalType _ ->
                value ->
                        Value.of(value instanceof Int128 wide ? wide.toBigInteger() : BigInteger.valueOf((long) value));
            case TimestampType _ ->
                value -> value instanceof LongTimestamp fine
                        ? picos(fine.getEpochMicros(), PICOS_PER_MICRO, fine.getPicosOfMicro())
                        : Value.of((long) value);
            case TimestampWithTimeZoneType zoned -> value -> instant(zoned, value);
            default -> null;
        };
    }

    /** Floating-point numbers have NaN and two zeros, on which engines differ. */
    public static boolean isKeyType(Type type) {
        return encoder(type) != null && !(type instanceof DoubleType || type instanceof RealType);
    }

    private static Value instant(TimestampWithTimeZoneType type, Object value) {
        if (!(value instanceof LongTimestampWithTimeZone fine)) {
            return Value.of(DateTimeEncoding.unpackMillisUtc((long) value) * Timestamps.MICROSECONDS_PER_MILLISECOND);
        }
        return type.getPrecision() <= TimestampType.MAX_SHORT_PRECISION
                ? Value.of(fine.getEpochMillis() * Timestamps.MICROSECONDS_PER_MILLISECOND
                        + fine.getPicosOfMilli() / Timestamps.PICOSECONDS_PER_MICROSECOND)
                : picos(fine.getEpochMillis(), PICOS_PER_MILLI, fine.getPicosOfMilli());
    }

    private static Value picos(long units, BigInteger unit, int rest) {
        return Value.of(BigInteger.valueOf(units).multiply(unit).add(BigInteger.valueOf(rest)));
    }
}
