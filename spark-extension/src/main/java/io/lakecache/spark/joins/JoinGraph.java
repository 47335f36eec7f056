package io.lakecache.spark.joins;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.keys.Terms;
import io.lakecache.spark.node.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/** Finds, for each scan of a plan, the smaller tables whose keys its rows need to have. */
public final class JoinGraph {
    /** A table that nothing filters is worth collecting only as a short list of keys. */
    private static final int UNFILTERED_RATIO = 1_000;

    private static final int MAX_DEPTH = 3;

    private record Edge(Lineage probe, Lineage build) {}

    private final IdentityHashMap<SparkPlan, List<Edge>> edgesByProbe = new IdentityHashMap<>();
    private final IdentityHashMap<SparkPlan, Optional<JoinSide>> sides = new IdentityHashMap<>();
    private final Map<SparkPlan, Integer> exchanges = new HashMap<>();

    private final BiFunction<LogicalPlan, Boolean, Optional<Fingerprint>> versions;

    /** Every expression of the plan must be deterministic. {@code versions} is for {@link JoinFilter}. */
    public JoinGraph(SparkPlan plan, BiFunction<LogicalPlan, Boolean, Optional<Fingerprint>> versions) {
        this.versions = versions;
        List<SparkPlan> nodes = nodes(plan).toList();
        List<BaseJoinExec> joins = nodes.stream()
                .filter(node ->
                        node instanceof BaseJoinExec join && join.leftKeys().nonEmpty())
                .map(BaseJoinExec.class::cast)
                .toList();
        if (!joins.isEmpty()) {
            nodes.stream()
                    .filter(ShuffleExchangeLike.class::isInstance)
                    .forEach(exchange -> exchanges.merge(exchange.canonicalized(), 1, Integer::sum));
            joins.forEach(this::addEdges);
        }
    }

    public List<JoinFilter> filters(SparkPlan scan) {
        return edges(scan).stream()
                .filter(edge -> edge.probe().reachable())
                .flatMap(edge -> filter(edge, 0).stream())
                .distinct()
                .toList();
    }

    private Optional<JoinFilter> filter(Edge edge, int depth) {
        JoinSide probe = side(edge.probe().leaf()).orElse(null);
        JoinSide build = side(edge.build().leaf()).orElse(null);
        // Tables only ever reduce larger ones, so there is no cycle.
        if (probe == null || build == null || !(2 * build.rows() < probe.rows())) {
            return Optional.empty();
        }
        List<JoinFilter> reducers = depth == MAX_DEPTH
                ? List.of()
                : edges(edge.build().leaf()).stream()
                        .flatMap(next -> filter(next, depth + 1).stream())
                        .toList();
        boolean selective = build.isFiltered()
                || !reducers.isEmpty()
                || (depth == 0 && UNFILTERED_RATIO * build.rows() <= probe.rows());
        return selective
                ? build.providing(edge.build().keys(), reducers)
                        .map(plan -> new JoinFilter(
                                edge.probe().keys(), plan, edge.build().keys(), reducers, build.rows(), versions))
                : Optional.empty();
    }

    private void addEdges(BaseJoinExec join) {
        JoinType type = join.joinType();
        boolean both = type instanceof InnerLike || type instanceof LeftSemi$;
        if (both || type instanceof RightOuter$) {
            addEdges(join.left(), Scala.list(join.leftKeys()), join.right(), Scala.list(join.rightKeys()));
        }
        // NOT IN depends on every row of its subquery.
        boolean anti = type instanceof LeftAnti$
                && !(join instanceof BroadcastHashJoinExec hash && hash.isNullAwareAntiJoin());
        if (both || anti || type instanceof LeftOuter$ || type instanceof ExistenceJoin) {
            addEdges(join.right(), Scala.list(join.rightKeys()), join.left(), Scala.list(join.leftKeys()));
        }
    }

    /** The keys that connect the same two leaves make one edge. */
    private void addEdges(SparkPlan probe, List<Expression> probeKeys, SparkPlan build, List<Expression> buildKeys) {
        List<Edge> found = new ArrayList<>();
        for (int key = 0; key < probeKeys.size(); key++) {
            Lineage from = Lineage.trace(build, List.of(buildKeys.get(key)), exchange -> false)
                    .orElse(null);
            Lineage to = Lineage.trace(
                            probe,
                            List.of(probeKeys.get(key)),
                            exchange -> exchanges.getOrDefault(exchange.canonicalized(), 0) > 1)
                    .orElse(null);
            if (from != null
                    && to != null
                    && Terms.hasPlainEquality(to.keys().get(0).dataType())
                    && to.keys().get(0).dataType().equals(from.keys().get(0).dataType())) {
                add(found, new Edge(to, from));
            }
        }
        found.forEach(edge -> edgesByProbe
                .computeIfAbsent(edge.probe().leaf(), leaf -> new ArrayList<>())
                .add(edge));
    }

    @SuppressWarnings("ReferenceEquality")
    private static void add(List<Edge> edges, Edge edge) {
        for (int i = 0; i < edges.size(); i++) {
            Edge other = edges.get(i);
            if (other.probe().leaf() == edge.probe().leaf()
                    && other.build().leaf() == edge.build().leaf()) {
                edges.set(i, new Edge(concat(other.probe(), edge.probe()), concat(other.build(), edge.build())));
                return;
            }
        }
        edges.add(edge);
    }

    private static Lineage concat(Lineage first, Lineage second) {
        return new Lineage(
                first.leaf(),
                Stream.concat(first.keys().stream(), second.keys().stream()).toList(),
                first.reachable());
    }

    private List<Edge> edges(SparkPlan leaf) {
        return edgesByProbe.getOrDefault(leaf, List.of());
    }

    private Optional<JoinSide> side(SparkPlan leaf) {
        return sides.computeIfAbsent(leaf, JoinSide::of);
    }

    private static Stream<SparkPlan> nodes(SparkPlan node) {
        List<SparkPlan> children =
                node instanceof QueryStageExec stage ? List.of(stage.plan()) : Scala.list(node.children());
        return Stream.concat(Stream.of(node), children.stream().flatMap(JoinGraph::nodes));
    }
}
