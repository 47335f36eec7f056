package io.lakecache.spark.health;

import static java.util.stream.Collectors.joining;

import io.lakecache.health.PartitionHealth;
import io.lakecache.spark.files.FileVersions;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Settings;
import io.lakecache.sql.Dialect;
import io.lakecache.warmup.WarmupSession;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Compacts with the table format's own statement, which the session's authorisation rules see like any other. */
public record Compaction(SparkSession session, List<String> table, int parallelism) {
    /** {@code relation} is the table as the session has resolved it. */
    public void run(LogicalPlan relation, List<PartitionHealth> partitions) {
        boolean iceberg = Libraries.HAS_ICEBERG
                && relation instanceof DataSourceV2Relation source
                && IcebergFiles.of(source).isPresent();
        boolean delta = relation instanceof LogicalRelation source
                && source.relation() instanceof HadoopFsRelation files
                && FileVersions.isDelta(files);
        if (!iceberg && !delta) {
            throw WarmupSession.notCompactable(table);
        }
        if (partitions.isEmpty()) {
            return;
        }
        String where = partitions.stream()
                .map(health -> "(" + health.partition().condition() + ")")
                .collect(joining(" OR "));
        long smallBytes = Settings.health(session.sparkContext().conf()).smallFileBytes();
        if (iceberg) {
            rewrite(where, smallBytes);
        } else {
            optimize(where, smallBytes);
        }
    }

    private void rewrite(String where, long smallBytes) {
        session.sql("""
                CALL %s(table => %s, where => %s, options => map('min-input-files', '2', 'delete-file-threshold', '1',
                    'min-file-size-bytes', '%s', 'max-concurrent-file-group-rewrites', '%s'))""".formatted(
                        Dialect.SPARK.quote(List.of(table.get(0), "system", "rewrite_data_files")),
                        Dialect.SPARK.literal(Dialect.SPARK.quote(table)),
                        Dialect.SPARK.literal(where),
                        smallBytes,
                        parallelism));
    }

    /** Delta Lake takes its options from the session, so this runs in a copy. */
    private void optimize(String where, long smallBytes) {
        SparkSession copy = session.cloneSession();
        Map.of("minFileSize", smallBytes, "maxDeletedRowsRatio", 0L, "maxThreads", (long) parallelism)
                .forEach((option, value) -> copy.conf().set("spark.databricks.delta.optimize." + option, value));
        copy.sql("OPTIMIZE " + Dialect.SPARK.quote(table) + " WHERE " + where);
    }
}
