package io.lakecache.spark.read;

import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Some rows of a vector, without a copy. Closing it leaves the vector alone, which may be a cached one. */
final class VectorView extends ColumnVector {
    private final ColumnVector vector;
    private final int @Nullable [] positions;
    private final int rowCount;

    /** Null positions select the first {@code rowCount} rows. */
    VectorView(ColumnVector vector, int @Nullable [] positions, int rowCount) {
        super(vector.dataType());
        this.vector = vector;
        this.positions = positions;
        this.rowCount = rowCount;
    }

    private int at(int row) {
        return positions == null ? row : positions[row];
    }

    @Override
    public void close() {}

    @Override
    public boolean hasNull() {
        return vector.hasNull() && numNulls() > 0;
    }

    @Override
    public int numNulls() {
        return (int) IntStream.range(0, rowCount).filter(this::isNullAt).count();
    }

    @Override
    public boolean isNullAt(int row) {
        return vector.isNullAt(at(row));
    }

    @Override
    public boolean getBoolean(int row) {
        return vector.getBoolean(at(row));
    }

    @Override
    public byte getByte(int row) {
        return vector.getByte(at(row));
    }

    @Override
    public short getShort(int row) {
        return vector.getShort(at(row));
    }

    @Override
    public int getInt(int row) {
        return vector.getInt(at(row));
    }

    @Override
    public long getLong(int row) {
        return vector.getLong(at(row));
    }

    @Override
    public float getFloat(int row) {
        return vector.getFloat(at(row));
    }

    @Override
    public double getDouble(int row) {
        return vector.getDouble(at(row));
    }

    @Override
    public ColumnarArray getArray(int row) {
        return vector.getArray(at(row));
    }

    @Override
    public ColumnarMap getMap(int row) {
        return vector.getMap(at(row));
    }

    @Override
    public UTF8String getUTF8String(int row) {
        return vector.getUTF8String(at(row));
    }

    @Override
    public byte[] getBinary(int row) {
        return vector.getBinary(at(row));
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
        return vector.getDecimal(at(row), precision, scale);
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        return positions == null
                ? vector.getChild(ordinal)
                : new VectorView(vector.getChild(ordinal), positions, rowCount);
    }
}
