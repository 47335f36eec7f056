package io.lakecache.spark.node;

/** Which optional libraries our classes can see. */
public final class Libraries {
    public static final boolean HAS_ICEBERG = has("org.apache.iceberg.spark.SparkCatalog");
    public static final boolean HAS_DELTA = has("org.apache.spark.sql.delta.DeltaParquetFileFormat");
    public static final boolean HAS_S3A = has("org.apache.hadoop.fs.s3a.S3AFileSystem");

    private Libraries() {}

    private static boolean has(String className) {
        return Libraries.class.getResource("/" + className.replace('.', '/') + ".class") != null;
    }
}
