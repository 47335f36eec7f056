package io.lakecache.spark.scans;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.files.FileVersions;
import io.lakecache.spark.iceberg.IcebergVersions;
import io.lakecache.spark.node.Libraries;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Identifies the rows of a plan's leaves. */
public final class TableVersions {
    private TableVersions() {}

    /** For a leaf of an analysed plan that has a version. */
    public static Instant lastWrite(LogicalPlan leaf) {
        return leaf instanceof LogicalRelation files
                ? FileVersions.lastWrite((HadoopFsRelation) files.relation())
                : IcebergVersions.lastWrite((DataSourceV2Relation) leaf);
    }

    /** Empty for a source without versions. Without {@code versioned}, the id outlasts writes, and proves nothing. */
    public static Optional<Fingerprint> of(LogicalPlan leaf, boolean versioned) {
        try {
            if (leaf instanceof LogicalRelation table
                    && !table.isStreaming()
                    && table.relation() instanceof HadoopFsRelation files) {
                return FileVersions.of(files, versioned);
            }
            if (Libraries.HAS_ICEBERG && leaf instanceof DataSourceV2Relation table) {
                return IcebergVersions.of(table);
            }
            return Libraries.HAS_ICEBERG && leaf instanceof DataSourceV2ScanRelation scan
                    ? IcebergVersions.of(scan, versioned)
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
