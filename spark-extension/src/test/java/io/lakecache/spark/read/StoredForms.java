package io.lakecache.spark.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.rows.ColumnFormat;
import java.nio.ByteBuffer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Lets tests in other packages check the row cache's format on disk. */
public final class StoredForms {
    private StoredForms() {}

    public static void assertRoundTrip(Dataset<Row> data) {
        InternalRow[] rows = data.queryExecution().executedPlan().executeCollect();
        for (int column = 0; column < data.schema().size(); column++) {
            DataType type = data.schema().apply(column).dataType();
            VectorFormat format = new VectorFormat(type);
            ColumnFormat.Builder<Values, VectorFormat.Chunk> builder = format.newBuilder(1);
            builder.append(new Values(position -> rows[position], column), 0, rows.length);
            VectorFormat.Chunk decoded = format.decode(ByteBuffer.wrap(format.encode(builder.build())));

            UnsafeProjection original = UnsafeProjection.create(new BoundReference(column, type, true));
            UnsafeProjection stored = UnsafeProjection.create(new BoundReference(0, type, true));
            ColumnarBatch batch = new ColumnarBatch(new ColumnVector[] {decoded.vector()}, decoded.rowCount());
            assertThat(batch.numRows()).isEqualTo(rows.length);
            for (int row = 0; row < rows.length; row++) {
                assertThat(stored.apply(batch.getRow(row)))
                        .as("%s in row %s", type, row)
                        .isEqualTo(original.apply(rows[row]));
            }
        }
    }
}
