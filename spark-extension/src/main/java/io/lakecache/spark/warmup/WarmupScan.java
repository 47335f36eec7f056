package io.lakecache.spark.warmup;

import io.lakecache.fetch.FileLabels;
import io.lakecache.fetch.NewestFirst;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.FileSlice;
import io.lakecache.spark.plan.FilterChain;
import io.lakecache.spark.plan.LakecacheScanExec;
import io.lakecache.spark.plan.ScanSpec;
import io.lakecache.spark.scans.Scans;
import io.lakecache.spark.warmup.PinnedTasks.Task;
import io.lakecache.spark.warmup.WarmupWorkers.Labelled;
import io.lakecache.sql.TableReference;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** The one scan of a warm-up's query. It is planned as the query's own would be, so each range goes to its later reader. */
final class WarmupScan {
    private static final long TASK_BYTES = 256L << 20;

    /** After this long, a range is warmed wherever a core is free. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final SparkPlan scan;
    private final List<Expression> conjuncts;
    private final Function<Partition, List<FileSlice>> slices;

    private WarmupScan(SparkPlan scan, List<Expression> conjuncts, Function<Partition, List<FileSlice>> slices) {
        this.scan = scan;
        this.conjuncts = conjuncts;
        this.slices = slices;
    }

    /** Empty if Spark has found that the query reads nothing. */
    static Optional<WarmupScan> of(QueryExecution query, TableReference table) {
        Deque<SparkPlan> above = new ArrayDeque<>();
        SparkPlan node = query.sparkPlan();
        while (node.children().size() == 1) {
            above.push(node);
            node = node.children().head();
        }
        if (node instanceof LocalTableScanExec local && local.rows().isEmpty()) {
            return Optional.empty();
        }
        Function<Partition, List<FileSlice>> slices = Scans.slices(node)
                .orElseThrow(
                        () -> table.position()
                                .error(
                                        table
                                                + " cannot be warmed. CACHE SELECT takes one Iceberg, Delta Lake, Hive or file table, or a view that only filters one"));
        Scans.noteTable(node);
        return Optional.of(new WarmupScan(
                node,
                Settings.isPredicateCacheEnabled(node.conf()) ? FilterChain.conjuncts(above, () -> {}) : List.of(),
                slices));
    }

    List<String> table() {
        return Scans.table(scan).orElseThrow();
    }

    Stream<String> locations() {
        return Stream.of(plan(List.of(), null).rdd().partitions())
                .flatMap(task -> slices.apply(task).stream())
                .map(slice -> slice.age().location());
    }

    WarmupReport run(Warming warming, FileLabels files, Optional<Integer> maxTasks, IntConsumer progress)
            throws InterruptedException {
        LakecacheScanExec.Tasks<?> planned = plan(conjuncts, warming);
        List<Task<Partition>> tasks = Stream.of(planned.rdd().partitions())
                .map(task -> new Task<>(executor(planned.rdd(), task), List.of(task)))
                .toList();
        boolean visitsPages = warming.pages() != Warming.Pages.IGNORE;
        int fetchShare = !visitsPages ? 0 : planned.cached() ? 50 : 100;
        WarmupReport report = new WarmupReport();
        if (visitsPages) {
            run(
                    new WarmupWorkers.Fetch(warming),
                    newestFirst(tasks, files),
                    maxTasks,
                    percent -> progress.accept(percent * fetchShare / 100),
                    report);
        }
        if (planned.cached()) {
            run(
                    new WarmupWorkers.Learn(planned.rdd()),
                    tasks,
                    maxTasks,
                    percent -> progress.accept(fetchShare + percent * (100 - fetchShare) / 100),
                    report);
        }
        return report;
    }

    private LakecacheScanExec.Tasks<?> plan(List<Expression> filter, @Nullable Warming warming) {
        return new LakecacheScanExec(
                        scan,
                        new ScanSpec(
                                filter,
                                List.of(),
                                TaskPlanner.Layout.FREE,
                                true,
                                warming,
                                null,
                                warming == null ? null : warming.index(),
                                null),
                        Scans::planner)
                .tasks();
    }

    private static @Nullable String executor(RDD<?> rdd, Partition task) {
        return Scala.list(rdd.preferredLocations(task)).stream()
                .filter(SparkNode::isExecutor)
                .findFirst()
                .orElse(null);
    }

    /** Spark packs its tasks by size. These are packed by age, each still for the executor of its stock task. */
    private List<Task<Labelled>> newestFirst(List<Task<Partition>> stock, FileLabels files) {
        record Placed(FileSlice slice, @Nullable String location) {}
        List<Placed> all = stock.stream()
                .flatMap(task ->
                        slices.apply(task.items().get(0)).stream().map(slice -> new Placed(slice, task.location())))
                .filter(placed -> files.takes(placed.slice().age().location()))
                .toList();
        List<Task<Labelled>> tasks = new ArrayList<>();
        Map<Optional<String>, Task<Labelled>> open = new HashMap<>();
        for (Placed placed : NewestFirst.sort(all, range -> range.slice().age())) {
            Task<Labelled> task = open.get(Optional.ofNullable(placed.location()));
            if (task == null || isFull(task)) {
                task = new Task<>(placed.location(), new ArrayList<>());
                open.put(Optional.ofNullable(placed.location()), task);
                tasks.add(task);
            }
            task.items()
                    .add(new Labelled(
                            placed.slice(), files.partition(placed.slice().age().location())));
        }
        return tasks;
    }

    private static boolean isFull(Task<Labelled> task) {
        return task.items().size() >= WarmupWorkers.Fetch.SLICES_AT_ONCE
                || task.items().stream()
                                .mapToLong(item -> item.slice().length())
                                .sum()
                        >= TASK_BYTES;
    }

    private <W extends Serializable> void run(
            PinnedTasks.Worker<W> worker,
            List<Task<W>> tasks,
            Optional<Integer> maxTasks,
            IntConsumer progress,
            WarmupReport report)
            throws InterruptedException {
        PinnedTasks<W> pinned = new PinnedTasks<>(scan.sparkContext(), worker, progress);
        Consumer<Map<String, Long>> results = sums -> sums.forEach(report::add);
        List<Task<W>> left = pinned.run(
                maxTasks.map(count -> PinnedTasks.regroup(tasks, count)).orElse(tasks), PATIENCE, results);
        pinned.run(left.stream().map(task -> new Task<>(null, task.items())).toList(), PATIENCE, results);
    }
}
