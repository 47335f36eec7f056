package io.lakecache.manifest;

import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A count or a bound for each column of a data file, packed into arrays, in the manifest's order. */
final class ColumnMap extends AbstractMap<Integer, Object> implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int OVERHEAD_BYTES = 96;

    private final int[] columns;

    /** The counts, or where each bound ends. */
    private final long[] numbers;

    private final byte @Nullable [] bounds;

    /** Shares its columns with {@code neighbour}, if they are the same. */
    ColumnMap(Map<?, ?> values, @Nullable ColumnMap neighbour) {
        int[] ids = new int[values.size()];
        numbers = new long[ids.length];
        ByteArrayOutputStream packed = null;
        int position = 0;
        for (Map.Entry<?, ?> entry : values.entrySet()) {
            ids[position] = (Integer) entry.getKey();
            if (entry.getValue() instanceof ByteBuffer bound) {
                packed = packed == null ? new ByteArrayOutputStream(Long.BYTES * ids.length) : packed;
                packed.writeBytes(bytes(bound));
                numbers[position++] = packed.size();
            } else {
                numbers[position++] = (Long) entry.getValue();
            }
        }
        columns = neighbour != null && Arrays.equals(neighbour.columns, ids) ? neighbour.columns : ids;
        bounds = packed == null ? null : packed.toByteArray();
    }

    static byte[] bytes(ByteBuffer buffer) {
        byte[] copy = new byte[buffer.remaining()];
        buffer.get(buffer.position(), copy);
        return copy;
    }

    long heapBytes(@Nullable ColumnMap neighbour) {
        boolean shared = neighbour != null && Arrays.equals(neighbour.columns, columns);
        return OVERHEAD_BYTES
                + (long) columns.length * (Long.BYTES + (shared ? 0 : Integer.BYTES))
                + (bounds == null ? 0 : bounds.length);
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
        int position = positionOf(key);
        return position < 0 ? null : value(position);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return positionOf(key) >= 0;
    }

    @Override
    public Set<Map.Entry<Integer, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Map.Entry<Integer, Object>> iterator() {
                return IntStream.range(0, columns.length)
                        .mapToObj(position -> Map.entry(columns[position], value(position)))
                        .iterator();
            }

            @Override
            public int size() {
                return columns.length;
            }
        };
    }

    private int positionOf(@Nullable Object key) {
        if (key instanceof Integer column) {
            for (int position = 0; position < columns.length; position++) {
                if (columns[position] == column) {
                    return position;
                }
            }
        }
        return -1;
    }

    private Object value(int position) {
        if (bounds == null) {
            return numbers[position];
        }
        int start = position == 0 ? 0 : (int) numbers[position - 1];
        return ByteBuffer.wrap(Arrays.copyOfRange(bounds, start, (int) numbers[position]));
    }
}
