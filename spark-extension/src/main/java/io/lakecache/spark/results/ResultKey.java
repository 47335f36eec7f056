package io.lakecache.spark.results;

import static java.util.stream.Collectors.joining;

import io.lakecache.key.Fingerprint;
import io.lakecache.result.ResultSettings;
import io.lakecache.result.UncacheableException;
import io.lakecache.spark.keys.PlanKey;
import io.lakecache.spark.keys.SessionKey;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.StorageRights;
import io.lakecache.spark.scans.Scans;
import io.lakecache.spark.scans.TableVersions;
import io.lakecache.spark.warmup.SparkWarmups;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentDate;
import org.apache.spark.sql.catalyst.expressions.CurrentTime;
import org.apache.spark.sql.catalyst.expressions.CurrentTimestampLike;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LocalTimestamp;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ObjectConsumer;
import org.apache.spark.sql.catalyst.plans.logical.ObjectProducer;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.ScriptTransformation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DatetimeType;

/** Identifies the result of an analysed query: its plan, the version of each input, and the session state that matters. */
final class ResultKey {
    private static final Pattern KNOWN_RULES = Pattern.compile(
            "io\\.lakecache\\.|io\\.delta\\.|org\\.apache\\.iceberg\\.|org\\.apache\\.spark\\.sql\\.(delta|catalyst\\.optimizer)\\.");
    private static final Pattern NOW = Pattern.compile("\\s*now\\b.*", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private ResultKey() {}

    static Fingerprint of(LogicalPlan query, SparkSession session, ResultSettings limits) {
        if (!limits.enabled()) {
            throw new UncacheableException("the result cache is switched off");
        }
        checkExtensions((org.apache.spark.sql.classic.SparkSession) session);
        nodes(query).forEach(ResultKey::check);
        SparkContext context = session.sparkContext();
        SQLConf conf = session.sessionState().conf();
        Map<String, String> settings = SessionKey.settings(context, conf);
        CatalogManager catalogs = session.sessionState().catalogManager();
        return Fingerprint.of("spark result")
                .add(PlanKey.require(query, leaf -> version(leaf, context, limits)))
                .add(SessionKey.of(context, conf, settings))
                .add(StorageRights.of(settings.entrySet()).identity())
                .add(CurrentUserContext.getCurrentUser())
                .add(catalogs.currentCatalog().name())
                .add(Arrays.toString(catalogs.currentNamespace()))
                .add(nodes(query)
                        .flatMap(ResultKey::expressions)
                        .flatMap(ResultKey::zones)
                        .distinct()
                        .map(zone -> LocalDate.now(zone).toString())
                        .collect(joining()))
                .build();
    }

    /** Those of its subqueries too. */
    static Stream<LogicalPlan> nodes(LogicalPlan plan) {
        return Stream.concat(
                Stream.of(plan),
                Stream.of(plan.children(), plan.subqueries())
                        .flatMap(plans -> Scala.list(plans).stream())
                        .flatMap(ResultKey::nodes));
    }

    private static Optional<Fingerprint> version(LogicalPlan leaf, SparkContext context, ResultSettings limits) {
        if (!SparkWarmups.of(context).service().allows(Scans.table(leaf))) {
            throw new UncacheableException("a cache rule denies one of its tables");
        }
        Optional<Fingerprint> version = TableVersions.of(leaf, true);
        version.ifPresent(known -> ResultSettings.checkAge(limits.minTableAge(), () -> TableVersions.lastWrite(leaf)));
        return version;
    }

    /** Authorisation plugins check privileges in the optimiser, which a hit never reaches. */
    private static void checkExtensions(org.apache.spark.sql.classic.SparkSession session) {
        Stream.of(
                        session.extensions().buildOptimizerRules(session),
                        session.extensions().buildPreCBORules(session),
                        session.experimental().extraOptimizations())
                .flatMap(rules -> Scala.list(rules).stream())
                .map(rule -> rule.getClass().getName())
                .filter(rule -> !KNOWN_RULES.matcher(rule).lookingAt())
                .findFirst()
                .ifPresent(rule -> {
                    throw new UncacheableException(
                            "an extension's optimiser rule may check or change it (" + rule + ")");
                });
    }

    private static void check(LogicalPlan node) {
        if (node instanceof Sample
                || node instanceof ScriptTransformation
                || node instanceof CollectMetrics
                || node instanceof ObjectProducer
                || node instanceof ObjectConsumer
                || node instanceof RepartitionOperation
                || node instanceof RebalancePartitions
                || (node instanceof Sort sort && !sort.global())) {
            throw new UncacheableException("it depends on more than its rows (" + node.nodeName() + ")");
        }
        expressions(node).forEach(expression -> {
            if (expression instanceof Nondeterministic || readsClock(expression)) {
                throw new UncacheableException("it calls " + expression.prettyName());
            }
        });
        if (!node.expressions().forall(Expression::deterministic)) {
            throw new UncacheableException("it calls a function that is not deterministic");
        }
    }

    private static boolean readsClock(Expression node) {
        return node instanceof CurrentTimestampLike
                || node instanceof LocalTimestamp
                || node instanceof CurrentTime
                || (node instanceof Cast cast
                        && cast.dataType() instanceof DatetimeType
                        && cast.child().foldable()
                        && NOW.matcher(String.valueOf(cast.child().eval(null))).matches());
    }

    /** {@code current_date}, and casts such as that of 'yesterday', depend on the date in their zone. */
    private static Stream<ZoneId> zones(Expression node) {
        return node instanceof CurrentDate today
                ? Stream.of(today.zoneId())
                : node instanceof Cast cast
                                && cast.dataType() instanceof DatetimeType
                                && cast.timeZoneId().isDefined()
                        ? Stream.of(cast.zoneId())
                        : Stream.empty();
    }

    private static Stream<Expression> expressions(LogicalPlan node) {
        return Scala.list(node.expressions()).stream().flatMap(ResultKey::parts);
    }

    private static Stream<Expression> parts(Expression node) {
        Stream<Expression> replacement =
                node instanceof RuntimeReplaceable replaced && node.children().isEmpty()
                        ? parts(replaced.replacement())
                        : Stream.empty();
        return Stream.of(
                        Stream.of(node),
                        replacement,
                        Scala.list(node.children()).stream().flatMap(ResultKey::parts))
                .flatMap(Function.identity());
    }
}
