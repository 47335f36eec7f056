package io.lakecache.spark.warmup;

import static java.util.Objects.requireNonNull;

import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkStatusTracker;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Runs work on chosen executors. Spark takes a location only as a wish, so a task that lands elsewhere hands its work
 * back, and the next job tries again.
 */
record PinnedTasks<W extends Serializable>(SparkContext context, Worker<W> worker, IntConsumer progress) {
    private static final Duration POLL = Duration.ofMillis(200);

    /** Does some items on an executor. Accumulators must be reachable from here, and not from the items. */
    interface Worker<W> extends Serializable {
        Map<String, Long> run(List<W> items) throws Exception;
    }

    /** {@code location} is null if any executor will do. */
    record Task<W>(@Nullable String location, List<W> items) implements Serializable {}

    /** Joins the tasks of each location into at most {@code count}, and keeps their order as far as it can. */
    static <W> List<Task<W>> regroup(List<Task<W>> tasks, int count) {
        Map<Tuple2<String, Integer>, Task<W>> groups = new LinkedHashMap<>();
        Map<String, Integer> seen = new HashMap<>();
        for (Task<W> task : tasks) {
            String location = Objects.requireNonNullElse(task.location(), "");
            groups.computeIfAbsent(
                            new Tuple2<>(location, seen.merge(location, 1, Integer::sum) % count),
                            key -> new Task<>(task.location(), new ArrayList<>()))
                    .items()
                    .addAll(task.items());
        }
        return List.copyOf(groups.values());
    }

    /** Hands over each task's result, and returns the tasks whose executor had no core free for this long. */
    List<Task<W>> run(List<Task<W>> tasks, Duration patience, Consumer<Map<String, Long>> results)
            throws InterruptedException {
        List<Task<W>> left = tasks;
        Instant deadline = Instant.now().plus(patience);
        while (!left.isEmpty() && Instant.now().isBefore(deadline)) {
            List<byte[]> outcomes = runJob(left);
            List<Task<W>> bounced = new ArrayList<>();
            for (int i = 0; i < left.size(); i++) {
                if (outcomes.get(i).length == 0) {
                    bounced.add(left.get(i));
                } else {
                    results.accept(Utils.deserialize(outcomes.get(i)));
                }
            }
            if (bounced.size() < left.size()) {
                deadline = Instant.now().plus(patience);
            } else {
                Thread.sleep(POLL.toMillis());
            }
            left = regroup(bounced, context.conf().getInt("spark.executor.cores", 1));
        }
        return left;
    }

    /** Items and results travel as bytes, so that they do not depend on {@code spark.serializer}. */
    private List<byte[]> runJob(List<Task<W>> tasks) throws InterruptedException {
        ClassTag<byte[]> bytes = ClassTag.apply(byte[].class);
        List<Tuple2<byte[], Seq<String>>> placed = tasks.stream()
                .map(task -> new Tuple2<>(
                        Utils.serialize(task),
                        Scala.seq(Stream.ofNullable(task.location()).toList())))
                .toList();
        JavaFutureAction<List<byte[]>> job = JavaRDD.fromRDD(context.makeRDD(Scala.seq(placed), bytes), bytes)
                .map(new OnExecutor<>(worker))
                .collectAsync();
        try {
            while (true) {
                try {
                    return job.get(POLL.toMillis(), TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    job.jobIds().forEach(this::reportProgress);
                }
            }
        } catch (ExecutionException e) {
            throw new IllegalStateException(requireNonNull(e.getCause()).getMessage(), e.getCause());
        } finally {
            if (!job.isDone()) {
                job.cancel(true);
            }
        }
    }

    private void reportProgress(int job) {
        SparkStatusTracker tracker = context.statusTracker();
        Scala.list(tracker.getJobInfo(job).toList()).stream()
                .flatMap(info ->
                        Scala.list(tracker.getStageInfo(info.stageIds()[0]).toList()).stream())
                .forEach(stage -> progress.accept(100 * stage.numCompletedTasks() / Math.max(1, stage.numTasks())));
    }

    private record OnExecutor<W>(Worker<W> worker) implements Function<byte[], byte[]> {
        @Override
        public byte[] call(byte[] stored) throws Exception {
            Task<W> task = Utils.deserialize(stored, Utils.getContextOrSparkClassLoader());
            return task.location() == null
                            || task.location().equals(SparkNode.get().location())
                    ? Utils.serialize(new HashMap<>(worker.run(task.items())))
                    : new byte[0];
        }
    }
}
