package io.lakecache.spark.iceberg;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.node.StorageRights;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BatchScan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.spark.source.SparkTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/** Identifies the rows of an Iceberg table in a plan. */
public final class IcebergVersions {
    private IcebergVersions() {}

    /** Empty for anything but a plain scan of a snapshot. Without {@code versioned}, the id outlasts commits. */
    public static Optional<Fingerprint> of(DataSourceV2ScanRelation relation, boolean versioned) {
        Object scan = relation.scan();
        if (!scan.getClass().getName().equals(IcebergScanPlanner.QUERY_SCAN)) {
            return Optional.empty();
        }
        Table table = call(scan, "table", Table.class);
        Long snapshot = DynMethods.builder("snapshotId")
                .hiddenImpl(scan.getClass())
                .build(scan)
                .invoke();
        if (snapshot == null
                || !(table instanceof BaseTable)
                || !(call(scan, "scan", Object.class) instanceof BatchScan)) {
            return Optional.empty();
        }
        Fingerprint.Builder id = Fingerprint.of("iceberg scan")
                .add(table.location())
                .add(relation.relation().options().asCaseSensitiveMap())
                .add(SchemaParser.toJson(call(scan, "projection", Schema.class)))
                .add(ExpressionParser.toJson(call(scan, "filter", Expression.class)));
        return Optional.of(
                (versioned ? id.add(String.valueOf(table.uuid())).add(snapshot).add(table.properties()) : id).build());
    }

    /** For a table as analysis has resolved it. Empty for anything but a data table. */
    public static Optional<Fingerprint> of(DataSourceV2Relation relation) {
        if (!(relation.table() instanceof SparkTable resolved) || !(resolved.table() instanceof BaseTable table)) {
            return Optional.empty();
        }
        TableMetadata metadata = table.operations().current();
        return Optional.of(Fingerprint.of("iceberg table")
                .add(metadata.uuid())
                .add(metadata.metadataFileLocation())
                .add(metadata.lastUpdatedMillis())
                .add(String.valueOf(resolved.snapshotId()))
                .add(resolved.branch())
                .add(relation.options().asCaseSensitiveMap())
                .add(relation.timeTravelSpec().toString())
                .build());
    }

    /** For a relation that has a version. */
    public static Instant lastWrite(DataSourceV2Relation relation) {
        return Instant.ofEpochMilli(((BaseTable) ((SparkTable) relation.table()).table())
                .operations()
                .current()
                .lastUpdatedMillis());
    }

    /** For a relation that has a version. */
    public static boolean isDecrypted(DataSourceV2Relation relation, Configuration application) throws IOException {
        Table table = ((SparkTable) relation.table()).table();
        return table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
                || StorageRights.of(application).scope().confidential()
                || StorageRights.of(CachingFileIO.settings(table.io()).entrySet())
                        .scope()
                        .confidential()
                || FileSystems.isInEncryptionZone(new Path(table.location()), application);
    }

    /** The scan's classes are not public. */
    private static <T> T call(Object scan, String method, Class<T> type) {
        DynMethods.Builder finder = DynMethods.builder(method);
        for (Class<?> owner = scan.getClass(); owner != null; owner = owner.getSuperclass()) {
            finder.hiddenImpl(owner);
        }
        return type.cast(finder.build(scan).invoke());
    }
}
