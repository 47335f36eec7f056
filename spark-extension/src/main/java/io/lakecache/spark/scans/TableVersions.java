package io.lakecache.spark.scans;

import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import io.lakecache.spark.files.FileVersions;
import io.lakecache.key.Fingerprint;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import java.io.IOException;
import io.lakecache.spark.iceberg.IcebergVersions;
import io.lakecache.spark.node.Libraries;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import java.util.Optional;
import java.io.UncheckedIOException;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
/** Identifies the rows of a plan's leaves. */
public final class TableVersions {
    private TableVersions() {}

    /** Empty for a source without versions. Without {@code versioned}, the id outlasts writes, and proves nothing. */
    public static Optional<Fingerprint> of(LogicalPlan leaf, boolean versioned) {
        try {
            if (leaf instanceof LogicalRelation table && !table.isStreaming() && table.relation() instanceof HadoopFsRelation files) {
                return FileVersions.of(files, versioned);
            }
            return Libraries.HAS_ICEBERG && leaf instanceof DataSourceV2ScanRelation scan ? IcebergVersions.of(scan, versioned) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
