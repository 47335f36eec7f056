package io.lakecache.spark.node;

import io.lakecache.NodeCache;
import io.lakecache.store.WriteAllowance;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.util.ShutdownHookManager;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.runtime.BoxedUnit;

/** The caches of this driver or executor, for the life of its application. Opened on first use. */
public final class SparkNode {
    /** The driver's executor id. */
    public static final String DRIVER = "driver";

    private static final String EXECUTOR_PREFIX = "executor_";
    private static volatile @Nullable SparkNode current;

    static {
        // Without the plugin, nothing else lets pending writes reach the disk.
        ShutdownHookManager.addShutdownHook(() -> {
            stop();
            return BoxedUnit.UNIT;
        });
    }

    private final SparkEnv env;
    private final NodeCache cache;
    private final Map<Class<?>, Object> state = new ConcurrentHashMap<>();
    private final Set<Long> bypassingTasks = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Runnable onStop;
    private volatile boolean stopped;

    private SparkNode(SparkEnv env) {
        this.env = env;
        this.cache = Settings.openCache(env.conf());
    }

    public static SparkNode get() {
        return find().orElseThrow(() -> new IllegalStateException("The Spark application has stopped"));
    }

    /** Empty outside a running application, where file systems may still be used. */
    public static Optional<SparkNode> find() {
        SparkEnv env = SparkEnv.get();
        if (env == null || env.isStopped()) {
            return Optional.empty();
        }
        SparkNode node = current;
        if (!isOf(node, env)) {
            node = start(env);
        }
        return Optional.ofNullable(node).filter(running -> !running.stopped);
    }

    /** Empty if the session or the task that runs on this thread has switched the block cache off. */
    public static Optional<NodeCache> cacheForBlocks() {
        TaskContext task = TaskContext.get();
        return find().filter(node -> Settings.isBlockCacheEnabled(SQLConf.get())
                        && (task == null || !node.bypassingTasks.contains(task.taskAttemptId())))
                .map(SparkNode::cache);
    }

    public static synchronized void stop() {
        SparkNode node = current;
        if (node != null && !node.stopped) {
            Optional.ofNullable(node.onStop).ifPresent(Runnable::run);
            node.stopped = true;
            node.cache.close();
        }
    }

    public NodeCache cache() {
        return cache;
    }

    /** That of the query whose task runs on this thread. The driver reads only metadata. */
    public static WriteAllowance allowance(NodeCache cache) {
        TaskContext task = TaskContext.get();
        if (task == null) {
            return WriteAllowance.UNLIMITED;
        }
        String query = task.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
        return cache.allowances().of(query == null ? "stage " + task.stageId() : query);
    }

    /** Sets what runs before the caches close. */
    public void onStop(Runnable action) {
        onStop = action;
    }

    /** Switches the block cache off for the rest of a task. */
    public void bypassBlocks(TaskContext task) {
        bypassingTasks.add(task.taskAttemptId());
        task.addTaskCompletionListener((TaskCompletionListener) ended -> bypassingTasks.remove(ended.taskAttemptId()));
    }

    /** On the driver. Empty in local mode. */
    public static List<BlockManagerId> executors(SparkContext context) {
        BlockManager blocks = context.env().blockManager();
        return Scala.list(blocks.master().getPeers(blocks.blockManagerId()));
    }

    /** Empty in local mode. */
    public static Set<String> executorIds(SparkContext context) {
        return context.isLocal() ? Set.of() : Set.copyOf(Scala.list(context.getExecutorIds()));
    }

    /** Whether a preferred location names an executor rather than a host. */
    public static boolean isExecutor(String location) {
        return location.startsWith(EXECUTOR_PREFIX);
    }

    public boolean isDriver() {
        return env.executorId().equals(DRIVER);
    }

    /** This executor, as a task's preferred location. */
    public String location() {
        return location(env.blockManager().blockManagerId());
    }

    public static String location(BlockManagerId executor) {
        return EXECUTOR_PREFIX + executor.host() + "_" + executor.executorId();
    }

    /** The application's one instance of a class. */
    public <T> T state(Class<T> type, Supplier<T> create) {
        return type.cast(state.computeIfAbsent(type, unused -> create.get()));
    }

    private static synchronized @Nullable SparkNode start(SparkEnv env) {
        if (!isOf(current, env)) {
            stop();
            current = new SparkNode(env);
        }
        return current;
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isOf(@Nullable SparkNode node, SparkEnv env) {
        return node != null && node.env == env;
    }
}
