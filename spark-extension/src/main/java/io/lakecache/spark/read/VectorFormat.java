package io.lakecache.spark.read;

import io.lakecache.rows.ColumnFormat;
import io.lakecache.spark.node.Scala;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.ProjectingInternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SizeEstimator;
import org.jspecify.annotations.Nullable;

/** Cached values as Spark's own vectors in memory, and as its unsafe rows on disk. */
final class VectorFormat implements ColumnFormat<Values, VectorFormat.Chunk> {
    /** Values that are never written again. */
    record Chunk(ColumnVector vector, int rowCount, long sizeBytes) {}

    private final DataType type;
    private final StructType schema;
    private final RowToColumnConverter converter;

    /** Takes longer to generate than to run, and reuses its row. */
    private @Nullable UnsafeProjection toUnsafe;

    /** Throws for a type that Spark cannot hold in a vector. */
    VectorFormat(DataType columnType) {
        this.type = columnType.asNullable();
        this.schema = new StructType().add("value", type);
        this.converter = new RowToColumnConverter(schema);
    }

    @Override
    public Builder<Values, Chunk> newBuilder(int expectedRows) {
        OnHeapColumnVector vector = new OnHeapColumnVector(Math.max(1, expectedRows), type);
        WritableColumnVector[] target = {vector};
        return new Builder<>() {
            private @Nullable ProjectingInternalRow single;
            private int rowCount;

            @Override
            public void append(Values values, int from, int count) {
                for (int position = from; position < from + count; position++) {
                    InternalRow row = values.rows().apply(position);
                    if (!appendPrimitive(vector, row, values.ordinal())) {
                        if (single == null) {
                            single = ProjectingInternalRow.apply(schema, Scala.<Object>seq(List.of(values.ordinal())));
                        }
                        single.project(row);
                        converter.convert(single, target);
                    }
                }
                rowCount += count;
            }

            @Override
            public long sizeBytes() {
                return appendedBytes(vector);
            }

            @Override
            public Chunk build() {
                return new Chunk(vector, rowCount, SizeEstimator.estimate(vector));
            }
        };
    }

    @Override
    public Values values(Chunk chunk) {
        return new Values(new ColumnarBatch(new ColumnVector[] {chunk.vector()}, chunk.rowCount())::getRow, 0);
    }

    @Override
    public long sizeBytes(Chunk chunk) {
        return chunk.sizeBytes();
    }

    @Override
    public synchronized byte[] encode(Chunk chunk) {
        if (toUnsafe == null) {
            toUnsafe = UnsafeProjection.create(new DataType[] {ArrayType.apply(type)});
        }
        UnsafeRow row = toUnsafe.apply(
                new GenericInternalRow(new Object[] {new ColumnarArray(chunk.vector(), 0, chunk.rowCount())}));
        return row.copy().getBytes();
    }

    @Override
    public Chunk decode(ByteBuffer encoded) {
        // Spark's readers want the row at an aligned address.
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        UnsafeRow row = new UnsafeRow(1);
        row.pointTo(bytes, bytes.length);
        ArrayData array = row.getArray(0);
        GenericInternalRow value = new GenericInternalRow(1);
        Builder<Values, Chunk> builder = newBuilder(array.numElements());
        builder.append(
                new Values(
                        position -> {
                            value.update(0, array.get(position, type));
                            return value;
                        },
                        0),
                0,
                array.numElements());
        return builder.build();
    }

    /** The common types, without the converter's indirection. */
    private boolean appendPrimitive(OnHeapColumnVector vector, InternalRow row, int ordinal) {
        if (row.isNullAt(ordinal)) {
            return false;
        } else if (type instanceof LongType || type instanceof TimestampType) {
            vector.appendLong(row.getLong(ordinal));
        } else if (type instanceof DoubleType) {
            vector.appendDouble(row.getDouble(ordinal));
        } else if (type instanceof IntegerType || type instanceof DateType) {
            vector.appendInt(row.getInt(ordinal));
        } else {
            return false;
        }
        return true;
    }

    private static boolean hasChildren(DataType type) {
        return type instanceof StringType
                || type instanceof BinaryType
                || type instanceof ArrayType
                || type instanceof MapType
                || type instanceof StructType
                || type instanceof VariantType
                || (type instanceof DecimalType decimal && decimal.precision() > Decimal.MAX_LONG_DIGITS());
    }

    private static long appendedBytes(WritableColumnVector vector) {
        long bytes = (long) vector.getElementsAppended()
                * (1 + Math.min(Long.BYTES, vector.dataType().defaultSize()));
        for (int child = 0; hasChildren(vector.dataType()) && child < vector.getNumChildren(); child++) {
            bytes += appendedBytes(vector.getChild(child));
        }
        return bytes;
    }
}
