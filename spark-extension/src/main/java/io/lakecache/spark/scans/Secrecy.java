package io.lakecache.spark.scans;

import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.iceberg.IcebergVersions;
import io.lakecache.spark.node.StorageRights;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Tells which tables may be decrypted as they are read. */
public final class Secrecy {
    private Secrecy() {}

    /** For a node of an analysed plan. In doubt, it is. */
    public static boolean isDecrypted(LogicalPlan leaf, Configuration application) {
        try {
            if (leaf instanceof LogicalRelation table && table.relation() instanceof HadoopFsRelation files) {
                Configuration conf = files.sparkSession().sessionState().newHadoopConfWithOptions(files.options());
                return conf.get("parquet.crypto.factory.class") != null
                        || conf.get("hadoop.security.key.provider.path") != null
                        || StorageRights.of(conf).scope().confidential()
                        || FileSystems.isInEncryptionZone(
                                files.location().rootPaths().head(), conf);
            }
            return leaf instanceof DataSourceV2Relation table && IcebergVersions.isDecrypted(table, application);
        } catch (IOException | RuntimeException e) {
            return true;
        }
    }
}
