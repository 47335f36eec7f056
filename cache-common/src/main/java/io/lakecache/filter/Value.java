package io.lakecache.filter;

import com.google.common.hash.HashFunction;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A constant as bytes that sort the way the engine compares it. Only values of one type are ever compared. */
public final class Value implements Comparable<Value> {
    private final byte[] bytes;
    private final boolean integer;

    private Value(byte[] bytes, boolean integer) {
        this.bytes = bytes;
        this.integer = integer;
    }

    /** For a type that has no value between this and the next number. */
    public static Value of(long number) {
        return new Value(Longs.toByteArray(number ^ Long.MIN_VALUE), true);
    }

    /** The two zeros are equal, and NaN is the greatest. */
    public static Value of(double number) {
        long bits = Double.doubleToLongBits(number + 0.0);
        return new Value(Longs.toByteArray(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE), false);
    }

    /** A number of up to 128 bits. */
    public static Value of(BigInteger number) {
        return new Value(
                ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(number.shiftRight(Long.SIZE).longValueExact() ^ Long.MIN_VALUE)
                        .putLong(number.longValue())
                        .array(),
                false);
    }

    /** Text or bytes that compare byte by byte. */
    public static Value of(byte[] bytes) {
        return new Value(bytes.clone(), false);
    }

    OptionalLong asInteger() {
        return integer ? OptionalLong.of(Longs.fromByteArray(bytes) ^ Long.MIN_VALUE) : OptionalLong.empty();
    }

    public long hash(HashFunction function) {
        return function.hashBytes(bytes).asLong();
    }

    byte[] bytes() {
        return bytes;
    }

    @Override
    public int compareTo(Value other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Value value && Arrays.equals(bytes, value.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
