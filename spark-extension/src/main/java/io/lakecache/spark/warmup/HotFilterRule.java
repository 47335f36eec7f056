package io.lakecache.spark.warmup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakecache.fetch.Warming;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Rewrites;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.Settings;
import io.lakecache.spark.scans.Scans;
import io.lakecache.warmup.HotFilter;
import io.lakecache.warmup.WarmupService;
import io.lakecache.warmup.WarmupSession;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.planning.PhysicalOperation;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Tuple3;
import scala.collection.immutable.Seq;

/**
 * Leaves the plan alone, and counts its filters for adaptive warm-up. It runs before they are pushed into the scans, so it
 * sees the conditions on partitions too.
 */
public final class HotFilterRule extends Rule<LogicalPlan> {
    private final SparkSession session;

    public HotFilterRule(SparkSession session) {
        this.session = session;
    }

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        SparkWarmups warmups = SparkWarmups.of(session.sparkContext());
        if (warmups.service().isAdaptive()
                && !warmups.isBackground(session)
                && !plan.isStreaming()
                && Settings.isPredicateCacheEnabled(conf())) {
            try {
                visit(plan, warmups.service());
            } catch (RuntimeException | StackOverflowError e) {
                log().debug("Cannot count the filters of a query", e);
            }
        }
        return plan;
    }

    private void visit(LogicalPlan plan, WarmupService service) {
        Tuple3<Seq<NamedExpression>, Seq<Expression>, LogicalPlan> scan =
                PhysicalOperation.unapply(plan).get();
        List<Expression> conjuncts = Scala.list(scan._2()).stream()
                .filter(conjunct -> conjunct.deterministic()
                        && !conjunct.exists(
                                node -> node instanceof PlanExpression<?> || node instanceof UserDefinedExpression))
                .toList();
        if (!conjuncts.isEmpty()) {
            name(scan._3()).ifPresent(table -> note(table, scan._3(), Scala.list(scan._1()), conjuncts, service));
        }
        Scala.list(scan._3().children()).forEach(child -> visit(child, service));
    }

    private void note(
            List<String> table,
            LogicalPlan relation,
            List<NamedExpression> outputs,
            List<Expression> conjuncts,
            WarmupService service) {
        String text = conjuncts.stream().map(Expression::sql).collect(joining(" AND "));
        if (text.length() > HotFilter.MAX_CHARACTERS) {
            return;
        }
        SortedSet<String> columns = Stream.concat(outputs.stream().map(Expression.class::cast), conjuncts.stream())
                .flatMap(expression -> Scala.list(expression.references().toSeq()).stream())
                .map(Attribute::name)
                .collect(Collectors.toCollection(TreeSet::new));
        service.noteFilter(
                table,
                Fingerprint.of(text).add(columns.toString()).build(),
                () -> new HotFilter(
                        Owners.of(session),
                        relation instanceof DataSourceV2Relation versioned
                                ? SparkTables.version(versioned.table())
                                : null,
                        replay(table, columns, conjuncts)));
    }

    private static BiConsumer<WarmupSession, Warming> replay(
            List<String> table, Set<String> columns, List<Expression> conjuncts) {
        return (owners, warming) -> ((SparkWarmupSession) owners)
                .warm(
                        table,
                        current -> {
                            Map<String, Attribute> byName = new LinkedHashMap<>();
                            Scala.list(current.output()).stream()
                                    .filter(column -> columns.contains(column.name()))
                                    .forEach(column -> byName.put(column.name(), column));
                            Expression condition = conjuncts.stream()
                                    .map(conjunct -> rebind(conjunct, byName))
                                    .reduce(And::new)
                                    .orElseThrow();
                            return new Project(
                                    Scala.seq(List.<NamedExpression>copyOf(byName.values())),
                                    new Filter(condition, current));
                        },
                        warming);
    }

    private static Expression rebind(Expression expression, Map<String, Attribute> columns) {
        return Rewrites.replace(
                expression,
                node -> node instanceof AttributeReference column
                        ? requireNonNull(columns.get(column.name()), column.name())
                        : null);
    }

    private static Optional<List<String>> name(LogicalPlan relation) {
        if (relation instanceof LogicalRelation files && files.catalogTable().isDefined()) {
            return Optional.of(Scans.name(files.catalogTable().get().identifier()));
        }
        if (relation instanceof DataSourceV2Relation table
                && table.catalog().isDefined()
                && table.identifier().isDefined()
                && table.timeTravelSpec().isEmpty()
                && table.table().version() != null) {
            List<String> name = new ArrayList<>(List.of(table.catalog().get().name()));
            name.addAll(List.of(table.identifier().get().namespace()));
            name.add(table.identifier().get().name());
            return Optional.of(name);
        }
        return Optional.empty();
    }
}
