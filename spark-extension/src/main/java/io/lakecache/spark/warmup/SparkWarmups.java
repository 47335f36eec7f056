package io.lakecache.spark.warmup;

import io.lakecache.NodeCache;
import io.lakecache.spark.node.HadoopStateFiles;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.sql.Dialect;
import io.lakecache.sql.Statement;
import io.lakecache.state.StateFiles;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import io.lakecache.warmup.Owner;
import io.lakecache.warmup.WarmupEngine;
import io.lakecache.warmup.WarmupService;
import io.lakecache.warmup.WarmupSession;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** The driver's warm-up service, and Spark as that service sees it. */
public final class SparkWarmups implements WarmupEngine {
    private final SparkContext context;
    private final BackgroundSessions sessions = new BackgroundSessions();
    private final WarmupService service;

    /** Stands in for the default session, which an application need not have. */
    private volatile @Nullable SparkSession lastCaller;

    private SparkWarmups(SparkContext context) {
        this.context = context;
        this.service = new WarmupService(Settings.warmups(context.conf()), this, Clock.systemUTC());
        SparkNode.get().onStop(service::close);
        service.start();
    }

    public static SparkWarmups of(SparkContext context) {
        return SparkNode.get().state(SparkWarmups.class, () -> new SparkWarmups(context));
    }

    public WarmupService service() {
        return service;
    }

    List<Row> execute(Statement statement, org.apache.spark.sql.SparkSession session) {
        lastCaller = (SparkSession) session;
        return service.execute(statement, new SparkWarmupSession((SparkSession) session, service, false));
    }

    public List<Row> report(Shape shape, org.apache.spark.sql.SparkSession session) {
        return service.report(shape, new SparkWarmupSession((SparkSession) session, service, false));
    }

    public boolean isBackground(org.apache.spark.sql.SparkSession session) {
        return sessions.isOurs(session);
    }

    @Override
    public Dialect dialect() {
        return Dialect.SPARK;
    }

    @Override
    public String stateName() {
        return "spark";
    }

    @Override
    public StateFiles openRemoteState(String location) {
        Path root = new Path(location);
        return new HadoopStateFiles(root, () -> root.getFileSystem(context.hadoopConfiguration()));
    }

    @Override
    public boolean isReady() {
        return !context.isStopped()
                && parent().isPresent()
                && (!nodes().isEmpty() || Utils.isDynamicAllocationEnabled(context.conf()));
    }

    @Override
    public Owner serviceOwner() {
        return Owners.ofApplication(context);
    }

    @Override
    public boolean canActFor(Owner owner) {
        return Owners.isOfApplication(owner, context);
    }

    @Override
    public <T> T actFor(Owner owner, Function<WarmupSession, T> work) {
        return sessions.actFor(
                owner,
                parent().orElseGet(SparkSession::active),
                session -> work.apply(new SparkWarmupSession(session, service, true)));
    }

    @Override
    public NodeCache cache() {
        return SparkNode.get().cache();
    }

    @Override
    public boolean trusts(String user) {
        return user.equals(context.sparkUser());
    }

    @Override
    public Set<String> nodes() {
        return context.isLocal() ? Set.of(SparkNode.DRIVER) : SparkNode.executorIds(context);
    }

    private Optional<SparkSession> parent() {
        return Scala.list(SparkSession.getDefaultSession().toList()).stream()
                .findFirst()
                .or(() -> Optional.ofNullable(lastCaller));
    }
}
