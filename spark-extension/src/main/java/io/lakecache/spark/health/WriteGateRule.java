package io.lakecache.spark.health;

import io.lakecache.health.HealthSettings;
import io.lakecache.health.StoredFile;
import io.lakecache.health.Throttle;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.delta.DeltaTableUtils;
import org.apache.spark.sql.delta.sources.DeltaDataSource;
import org.apache.spark.sql.delta.sources.DeltaSink;
import org.apache.spark.sql.execution.datasources.InsertIntoHadoopFsRelationCommand;
import org.apache.spark.sql.execution.datasources.SaveIntoDataSourceCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.streaming.sources.WriteToMicroBatchDataSource;
import org.apache.spark.sql.execution.streaming.sources.WriteToMicroBatchDataSourceV1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** Has each row that a write adds to an unhealthy partition meet that partition's throttle. */
public final class WriteGateRule extends Rule<LogicalPlan> {
    private final SparkSession session;

    public WriteGateRule(org.apache.spark.sql.SparkSession session) {
        this.session = (SparkSession) session;
    }

    private record Target(String name, List<StoredFile> files) {}

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        boolean writes = plan instanceof AppendData
                || plan instanceof WriteDelta
                || plan instanceof WriteToMicroBatchDataSource
                || plan instanceof WriteToMicroBatchDataSourceV1
                || plan instanceof SaveIntoDataSourceCommand
                || plan instanceof InsertIntoHadoopFsRelationCommand;
        if (!writes || !plan.resolved()) {
            return plan;
        }
        HealthSettings settings = Settings.health(session.sessionState().conf());
        Map<StoredFile.Partition, Throttle> throttles = !settings.throttlesWrites()
                ? Map.of()
                : target(plan)
                        .map(table -> Throttle.of(table.name(), table.files(), settings))
                        .orElse(Map.of());
        if (throttles.isEmpty()) {
            return plan;
        }
        return plan instanceof SaveIntoDataSourceCommand save
                ? save.copy(gate(save.query(), throttles), save.dataSource(), save.options(), save.mode())
                : plan.mapChildren(rows -> gate(rows, throttles));
    }

    private Optional<Target> target(LogicalPlan write) {
        if (write instanceof SaveIntoDataSourceCommand save) {
            return Libraries.HAS_DELTA
                            && save.dataSource() instanceof DeltaDataSource
                            && save.mode() == SaveMode.Append
                            && save.options().contains("path")
                    ? delta(new Path(save.options().apply("path")), save.options())
                    : Optional.empty();
        }
        if (write instanceof WriteToMicroBatchDataSourceV1 batch) {
            return Libraries.HAS_DELTA
                            && batch.sink() instanceof DeltaSink sink
                            && batch.outputMode().equals(OutputMode.Append())
                    ? delta(sink.path(), sink.options().options())
                    : Optional.empty();
        }
        if (write instanceof InsertIntoHadoopFsRelationCommand insert) {
            return insert.mode() == SaveMode.Append && insert.fileIndex().isDefined()
                    ? Optional.of(new Target(
                            insert.outputPath().toString(),
                            StoredFiles.of(insert.fileIndex().get())))
                    : Optional.empty();
        }
        Object table = write instanceof WriteDelta rows
                ? rows.originalTable()
                : write instanceof V2WriteCommand append
                        ? append.table()
                        : ((WriteToMicroBatchDataSource) write).relation().<DataSourceV2Relation>getOrElse(() -> null);
        return table instanceof DataSourceV2Relation relation
                ? StoredFiles.of(relation, true)
                        .map(files -> new Target(relation.table().name(), files))
                : Optional.empty();
    }

    private Optional<Target> delta(Path table, scala.collection.immutable.Map<String, String> options) {
        return DeltaTableUtils.isDeltaTable(session, table, options)
                ? StoredFiles.of(
                                session.read()
                                        .format("delta")
                                        .options(options)
                                        .option("path", table.toString())
                                        .load()
                                        .queryExecution()
                                        .analyzed(),
                                true)
                        .map(files -> new Target(table.toString(), files))
                : Optional.empty();
    }

    private LogicalPlan gate(LogicalPlan rows, Map<StoredFile.Partition, Throttle> throttles) {
        Column passes = functions.when(functions.lit(false), true);
        for (Map.Entry<StoredFile.Partition, Throttle> throttled : throttles.entrySet()) {
            Throttle throttle = throttled.getValue();
            UDF0<Boolean> enforce = () -> {
                throttle.enforce();
                return true;
            };
            passes = passes.when(
                    functions.expr(throttled.getKey().condition()),
                    functions
                            .udf(enforce, DataTypes.BooleanType)
                            .withName("lakecache_throttle")
                            .asNondeterministic()
                            .apply());
        }
        return new Filter(resolve(passes.otherwise(true), rows), rows);
    }

    /** Over the columns alone, so that the rows' own plan is not analysed again. */
    private Expression resolve(Column condition, LogicalPlan rows) {
        LogicalPlan columns = new LocalRelation(rows.output(), Scala.seq(List.of()), false, Option.empty());
        return ((Filter) session.sessionState().analyzer().execute(new Filter(session.expression(condition), columns)))
                .condition();
    }
}
