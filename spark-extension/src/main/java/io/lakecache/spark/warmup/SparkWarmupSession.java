package io.lakecache.spark.warmup;

import io.lakecache.config.Clearing;
import io.lakecache.fetch.FileLabels;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.health.PartitionHealth;
import io.lakecache.health.StoredFile;
import io.lakecache.metrics.Counts;
import io.lakecache.spark.health.Compaction;
import io.lakecache.spark.health.StoredFiles;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement.CacheSelect;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TableReference;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.warmup.Owner;
import io.lakecache.warmup.WarmupService;
import io.lakecache.warmup.WarmupSession;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;

/**
 * Has the session analyse and optimise the SELECT, which is where authorisation rules run, and then warms its scan.
 *
 * @param background the session is ours, so it may drop what it knows of a table
 */
record SparkWarmupSession(SparkSession session, WarmupService service, boolean background) implements WarmupSession {
    private static final String POOL = "spark.scheduler.pool";
    private static final String DESCRIPTION = "spark.job.description";
    private static final Duration CLEARING_PATIENCE = Duration.ofMinutes(1);

    @Override
    public Owner owner() {
        return Owners.of(session);
    }

    @Override
    public List<String> qualify(TableReference table) {
        return tables().qualify(table.parts());
    }

    @Override
    public List<String> schemas(List<String> parent) {
        return tables().schemas(parent);
    }

    @Override
    public List<String> tables(List<String> schema) {
        return tables().tables(schema);
    }

    @Override
    public Optional<String> version(List<String> table) {
        refresh(table);
        return tables().version(table);
    }

    @Override
    public void validate(CacheSelect select) {
        WarmupScan.of(plan(select), select.table());
    }

    @Override
    public WarmupReport warm(CacheSelect select, Warming warming, IntConsumer progress) {
        return warm(plan(select), select, warming, new NewestFirst(), progress);
    }

    @Override
    public WarmupReport warmFiles(CacheSelect select, Warming warming, Map<String, String> partitions) {
        return warm(plan(select), select, warming, FileLabels.of(partitions), percent -> {});
    }

    @Override
    public List<StoredFile> storedFiles(List<String> table) {
        return StoredFiles.of(relation(table), false)
                .orElseThrow(
                        () -> new StatementException(
                                String.join(".", table)
                                        + " has no health score. Iceberg, Delta Lake and file tables have, but not one that Hive's own readers read"));
    }

    @Override
    public void compact(List<String> table, List<PartitionHealth> partitions, WarmupOptions options) {
        Map<String, String> properties = new HashMap<>();
        options.resourceGroup().ifPresent(pool -> properties.put(POOL, pool));
        withProperties(properties, () -> {
            new Compaction(session, table, options.parallelism().orElse(1)).run(relation(table), partitions);
            return table;
        });
    }

    /** Warms a query that is built on the table's resolved plan. */
    void warm(List<String> table, UnaryOperator<LogicalPlan> query, Warming warming) {
        CacheSelect select =
                CacheSelect.of(table, List.of(), Dialect.SPARK).with(WarmupOptions.NONE.with("parallelism", "1"));
        warm(
                session.sessionState().executePlan(query.apply(plan(select).analyzed()), CommandExecutionMode.ALL()),
                select,
                warming,
                new NewestFirst(),
                percent -> {});
    }

    @Override
    public TableFiles files(List<String> table) {
        CacheSelect select = CacheSelect.of(table, List.of(), Dialect.SPARK);
        return new TableFiles(
                tables().location(table).orElse(String.join(".", table)),
                WarmupScan.of(plan(select), select.table()).stream()
                        .flatMap(WarmupScan::locations)
                        .collect(Collectors.toSet()));
    }

    @Override
    public List<KeyColumn> keyColumns(List<String> table) {
        Set<String> identifiers = tables().identifierFields(table);
        return Stream.of(plan(CacheSelect.of(table, List.of(), Dialect.SPARK))
                        .analyzed()
                        .schema()
                        .fields())
                .map(column -> new KeyColumn(
                        column.name(),
                        column.dataType().simpleString(),
                        Terms.hasPlainEquality(column.dataType()),
                        identifiers.contains(column.name())))
                .toList();
    }

    @Override
    public Map<String, Long> clear(Clearing clearing) {
        SparkContext context = session.sparkContext();
        try {
            Map<String, Long> freed = new HashMap<>(
                    Map.of(SparkNode.DRIVER, SparkNode.get().cache().clear(clearing)));
            List<PinnedTasks.Task<Clearing>> left = new PinnedTasks<>(context, new WarmupWorkers.Clear(), percent -> {})
                    .run(
                            SparkNode.executors(context).stream()
                                    .map(executor ->
                                            new PinnedTasks.Task<>(SparkNode.location(executor), List.of(clearing)))
                                    .toList(),
                            CLEARING_PATIENCE,
                            freed::putAll);
            if (!left.isEmpty()) {
                throw new IllegalStateException("These executors had no core free, and are not cleared: "
                        + left.stream().map(PinnedTasks.Task::location).toList());
            }
            return freed;
        } catch (InterruptedException e) {
            throw cancelled(e);
        }
    }

    /** Executors ask for them each second. */
    @Override
    public void spreadBudgets() {}

    @Override
    public boolean mayRun(CacheSelect select) {
        try {
            return plan(select).optimizedPlan().resolved();
        } catch (Exception e) {
            // Authorisation plugins throw exceptions of their own.
            return false;
        }
    }

    @Override
    public Map<Long, Counts> filterCounts() {
        return SparkNode.get().cache().counters().filters().read();
    }

    private WarmupReport warm(
            QueryExecution query, CacheSelect select, Warming warming, FileLabels files, IntConsumer progress) {
        if (warming.needsBlockCache()
                && !Settings.isBlockCacheEnabled(session.sessionState().conf())) {
            throw new StatementException("Cannot warm a table while the block cache is off");
        }
        WarmupScan scan = WarmupScan.of(query, select.table()).orElse(null);
        if (scan == null) {
            return new WarmupReport();
        }
        // The name in the statement may have been a view's.
        if (!service.allows(scan.table())) {
            throw select.table().position().error("A cache rule denies caching " + select.table());
        }
        Map<String, String> properties = new HashMap<>();
        select.options().resourceGroup().ifPresent(pool -> properties.put(POOL, pool));
        if (session.sparkContext().getLocalProperty(DESCRIPTION) == null) {
            properties.put(DESCRIPTION, "Lakecache warms " + select.table());
        }
        return withProperties(
                properties,
                () -> SQLExecution.withNewExecutionId(query, scala.Option.empty(), () -> {
                    try {
                        return scan.run(warming, files, select.options().parallelism(), progress);
                    } catch (InterruptedException e) {
                        throw cancelled(e);
                    }
                }));
    }

    private <T> T withProperties(Map<String, String> properties, Supplier<T> work) {
        SparkContext context = session.sparkContext();
        Map<String, @Nullable String> before = new HashMap<>();
        properties.keySet().forEach(key -> before.put(key, context.getLocalProperty(key)));
        properties.forEach(context::setLocalProperty);
        try {
            return work.get();
        } finally {
            before.forEach(context::setLocalProperty);
        }
    }

    private QueryExecution plan(CacheSelect select) {
        refresh(qualify(select.table()));
        return session.sql(select.query()).queryExecution();
    }

    private LogicalPlan relation(List<String> table) {
        return plan(CacheSelect.of(table, List.of(), Dialect.SPARK))
                .analyzed()
                .collectLeaves()
                .head();
    }

    private void refresh(List<String> table) {
        if (background) {
            tables().refresh(table);
        }
    }

    private SparkTables tables() {
        return new SparkTables(session);
    }

    private static CancellationException cancelled(InterruptedException cause) {
        Thread.currentThread().interrupt();
        CancellationException cancelled = new CancellationException("The statement was cancelled");
        cancelled.initCause(cause);
        return cancelled;
    }
}
