package io.lakecache.spark.warmup;

import io.lakecache.config.Clearing;
import io.lakecache.fetch.RangeWarmup;
import io.lakecache.fetch.Warming;
import io.lakecache.fetch.WarmupReport;
import io.lakecache.fetch.WarmupRun;
import io.lakecache.scan.ScanCache;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.FileSlice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.Partition;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/** What warm-ups and clearing do on an executor. */
final class WarmupWorkers {
    private WarmupWorkers() {}

    /** A slice, and the partition that it is reported under. */
    record Labelled(FileSlice slice, String partition) implements Serializable {}

    record Fetch(Warming warming) implements PinnedTasks.Worker<Labelled> {
        /** Enough to keep every request thread busy on small files. */
        static final int SLICES_AT_ONCE = 64;

        @Override
        public Map<String, Long> run(List<Labelled> items) throws Exception {
            WarmupReport report = new WarmupReport();
            for (int first = 0; first < items.size(); first += SLICES_AT_ONCE) {
                fetch(items.subList(first, Math.min(items.size(), first + SLICES_AT_ONCE)), report);
            }
            return report.sums();
        }

        private void fetch(List<Labelled> items, WarmupReport report) throws Exception {
            WarmupRun run = SparkNode.get().cache().warmups().join(warming);
            WarmupReport.Node node = new WarmupReport.Node(
                    SparkEnv.get().executorId(),
                    SparkEnv.get().blockManager().blockManagerId().host());
            List<RangeWarmup> started = new ArrayList<>();
            try {
                items.forEach(item -> started.add(run.start(item.slice().extents())));
                for (int i = 0; i < items.size(); i++) {
                    await(started.get(i));
                    report.add(started.get(i).report(node, items.get(i).partition()));
                }
            } finally {
                started.forEach(RangeWarmup::close);
            }
        }

        private static void await(RangeWarmup range) throws Exception {
            while (true) {
                try {
                    range.done().get(100, TimeUnit.MILLISECONDS);
                    return;
                } catch (TimeoutException e) {
                    TaskContext.get().killTaskIfInterrupted();
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof Exception cause ? cause : e;
                }
            }
        }
    }

    /** Runs the tasks of a scan that gives no rows. */
    record Learn(RDD<?> scan) implements PinnedTasks.Worker<Partition> {
        @Override
        public Map<String, Long> run(List<Partition> tasks) {
            for (Partition task : tasks) {
                for (int pass = 0; pass < ScanCache.WARM_UP_PASSES; pass++) {
                    scan.iterator(task, TaskContext.get()).foreach(row -> row);
                }
            }
            return Map.of();
        }
    }

    record Clear() implements PinnedTasks.Worker<Clearing> {
        @Override
        public Map<String, Long> run(List<Clearing> items) throws InterruptedException {
            return Map.of(SparkEnv.get().executorId(), SparkNode.get().cache().clear(items.get(0)));
        }
    }
}
