package io.lakecache.spark.warmup;

import io.lakecache.spark.node.Scala;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import java.util.List;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Our results as Spark's types and rows. */
public final class Shapes {
    private Shapes() {}

    public static StructType schema(Shape shape) {
        return new StructType(shape.columns().stream()
                .map(column -> DataTypes.createStructField(
                        column.name(),
                        switch (column.kind()) {
                            case TEXT -> DataTypes.StringType;
                            case NUMBER -> DataTypes.LongType;
                            case SHARE -> DataTypes.DoubleType;
                            case TIME -> DataTypes.TimestampType;
                        },
                        true))
                .toArray(StructField[]::new));
    }

    static List<Attribute> attributes(Shape shape) {
        return List.copyOf(Scala.list(DataTypeUtils.toAttributes(schema(shape))));
    }

    static org.apache.spark.sql.Row toSpark(Row row) {
        return RowFactory.create(row.values().toArray());
    }
}
