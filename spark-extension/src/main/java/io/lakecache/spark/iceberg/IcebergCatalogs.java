package io.lakecache.spark.iceberg;

import io.lakecache.spark.node.Scala;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.internal.SQLConf;

/** Puts the block cache under the FileIO of a session's Iceberg catalogs. */
public final class IcebergCatalogs {
    private static final Pattern CATALOG = Pattern.compile("spark\\.sql\\.catalog\\.[^.]+");
    private static final String RESOLVING = "org.apache.iceberg.io.ResolvingFileIO";
    private static final String S3 = "org.apache.iceberg.aws.s3.S3FileIO";

    /** HadoopFileIO reads through Hadoop, which has the cache already. Others may have interfaces that we would hide. */
    private static final Set<String> WRAPPED =
            Set.of(RESOLVING, S3, "org.apache.iceberg.gcp.gcs.GCSFileIO", "org.apache.iceberg.azure.adlsv2.ADLSFileIO");

    private static final Map<String, String> DEFAULTS = Map.of(
            "rest",
            RESOLVING,
            "org.apache.iceberg.rest.RESTCatalog",
            RESOLVING,
            "glue",
            S3,
            "org.apache.iceberg.aws.glue.GlueCatalog",
            S3);

    private IcebergCatalogs() {}

    public static void putCacheUnderFileIo(SQLConf session) {
        Map<String, String> settings = Scala.map(session.getAllConfs());
        settings.forEach((catalog, implementation) -> {
            if (implementation.startsWith("org.apache.iceberg.spark.")
                    && CATALOG.matcher(catalog).matches()) {
                String type = settings.getOrDefault(
                        catalog + ".catalog-impl",
                        settings.getOrDefault(catalog + ".type", "").toLowerCase(Locale.ROOT));
                String stock = settings.getOrDefault(catalog + ".io-impl", DEFAULTS.getOrDefault(type, ""));
                if (WRAPPED.contains(stock)) {
                    session.setConfString(catalog + "." + CachingFileIO.STOCK_IMPLEMENTATION, stock);
                    session.setConfString(catalog + ".io-impl", CachingFileIO.class.getName());
                }
            }
        });
    }
}
