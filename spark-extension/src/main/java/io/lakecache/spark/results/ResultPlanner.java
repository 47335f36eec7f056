package io.lakecache.spark.results;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Refusals;
import io.lakecache.result.ResultCache;
import io.lakecache.result.UncacheableException;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.scans.Scans;
import io.lakecache.spark.scans.Secrecy;
import io.lakecache.spark.warmup.SparkWarmups;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks a query up, and gives the plan to go on with. */
public record ResultPlanner(SparkSession session) {
    private static final Logger LOG = LoggerFactory.getLogger(ResultPlanner.class);

    private enum Purpose {
        RUN,
        EXPLAIN,
        SPARKS_CACHE
    }

    LogicalPlan lookUp(LogicalPlan query) {
        Purpose purpose = purpose();
        if (purpose == Purpose.SPARKS_CACHE || isPartOfSomethingElse()) {
            return query.clone();
        }
        Verdict verdict = verdict(query, purpose);
        if (verdict instanceof Verdict.Hit hit) {
            return new ResultHit(hit);
        }
        if (verdict instanceof Verdict.Refused refused) {
            note(query, refused);
        }
        return verdict instanceof Verdict.Refused && purpose != Purpose.EXPLAIN
                ? query.clone()
                : new ResultMiss(query.clone(), verdict);
    }

    private Verdict verdict(LogicalPlan query, Purpose purpose) {
        try {
            ResultCache cache = SparkNode.get().cache().results();
            Fingerprint key = ResultKey.of(query, session, cache.settings());
            Verdict.Rows result = purpose == Purpose.EXPLAIN
                    ? cache.peek(key, Verdict.Rows.FORMAT)
                    : cache.find(key, Verdict.Rows.FORMAT);
            return result != null
                    ? new Verdict.Hit(query, result)
                    : new Verdict.Miss(
                            key, () -> isCurrent(query, key, cache), () -> isDecrypted(query), () -> tables(query));
        } catch (UncacheableException e) {
            return new Verdict.Refused(requireNonNull(e.getMessage()));
        } catch (Exception | LinkageError | StackOverflowError e) {
            // If the query is at fault, it says so when it runs.
            LOG.info("A query runs without the result cache", e);
            return new Verdict.Refused(Refusals.failure(e));
        }
    }

    private boolean isCurrent(LogicalPlan query, Fingerprint key, ResultCache cache) {
        try {
            return ResultKey.of(query, session, cache.settings()).equals(key);
        } catch (Exception e) {
            LOG.debug("A result is not stored", e);
            return false;
        }
    }

    /** Spark's own queries, and those of our tables, read no table with a name and are left out. */
    private static void note(LogicalPlan query, Verdict.Refused refused) {
        try {
            List<String> tables = tables(query);
            if (!tables.isEmpty()) {
                SparkNode.get().cache().refusals().ofResult(tables, refused.reason(), null);
            }
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug("Cannot name the tables of a query", e);
        }
    }

    /** Those that have names. */
    private static List<String> tables(LogicalPlan query) {
        return ResultKey.nodes(query)
                .map(Scans::table)
                .filter(name -> name.size() > 1 && !name.get(0).isEmpty())
                .map(name -> String.join(".", name))
                .distinct()
                .toList();
    }

    private boolean isDecrypted(LogicalPlan query) {
        Configuration conf = session.sessionState().newHadoopConf();
        return ResultKey.nodes(query).anyMatch(node -> Secrecy.isDecrypted(node, conf));
    }

    /** Commands and streams take the plans of their own queries apart. */
    private boolean isPartOfSomethingElse() {
        SparkContext context = session.sparkContext();
        String execution = context.getLocalProperty(SQLExecution.EXECUTION_ROOT_ID_KEY());
        QueryExecution root = execution == null ? null : SQLExecution.getQueryExecution(Long.parseLong(execution));
        return (root != null && root.logical() instanceof Command && !(root.logical() instanceof ExplainCommand))
                || Scans.isStreaming(context)
                || SparkWarmups.of(context).isBackground(session);
    }

    /** Nothing but the callers tells these apart. */
    private static Purpose purpose() {
        return StackWalker.getInstance()
                .walk(frames -> frames.flatMap(frame -> frame.getClassName().equals(CacheManager.class.getName())
                                ? Stream.of(Purpose.SPARKS_CACHE)
                                : frame.getMethodName().equals("explain")
                                                || frame.getClassName().equals(ExplainCommand.class.getName())
                                        ? Stream.of(Purpose.EXPLAIN)
                                        : Stream.<Purpose>empty())
                        .findFirst()
                        .orElse(Purpose.RUN));
    }
}
