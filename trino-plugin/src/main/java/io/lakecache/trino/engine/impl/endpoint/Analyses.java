package io.lakecache.trino.engine.impl.endpoint;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import com.google.inject.Injector;
import io.airlift.log.Logger;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Refusals;
import io.lakecache.result.ResultSettings;
import io.lakecache.result.UncacheableException;
import io.lakecache.trino.engine.impl.Fields;
import io.trino.Session;
import io.trino.connector.ConnectorServicesProvider;
import io.trino.dispatcher.DispatchManager;
import io.trino.execution.ParameterExtractor;
import io.trino.execution.QueryPreparer;
import io.trino.execution.querystats.PlanOptimizersStatsCollector;
import io.trino.execution.warnings.WarningCollector;
import io.trino.metadata.Metadata;
import io.trino.metadata.SessionPropertyManager;
import io.trino.security.AccessControl;
import io.trino.spi.QueryId;
import io.trino.sql.analyzer.Analysis;
import io.trino.sql.analyzer.AnalyzerFactory;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.Explain;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.Statement;
import io.trino.transaction.TransactionId;
import io.trino.transaction.TransactionManager;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Analyses statements in the coordinator as their callers, under its access control, and makes their keys. */
final class Analyses {
    private static final Logger LOG = Logger.get(Analyses.class);

    private final DispatchManager dispatcher;
    private final QueryPreparer preparer;
    private final AnalyzerFactory analyzers;
    private final TransactionManager transactions;
    private final AccessControl accessControl;
    private final Metadata metadata;
    private final SessionPropertyManager properties;
    private final ResultKeys keys;

    /** {@code isReadBy} takes a finished query's id, and says whether that query read just what the key names. */
    record Keyed(Fingerprint key, String user, List<String> tables, boolean decrypted, Predicate<String> isReadBy) {}

    /** {@code refusal} says why, if there is no key. */
    record Outcome(boolean explain, @Nullable Keyed keyed, String refusal) {}

    private record Key(Fingerprint pinned, Fingerprint current, boolean decrypted, List<String> tables) {}

    Analyses(Injector server) {
        dispatcher = server.getInstance(DispatchManager.class);
        preparer = server.getInstance(QueryPreparer.class);
        analyzers = server.getInstance(AnalyzerFactory.class);
        transactions = server.getInstance(TransactionManager.class);
        accessControl = server.getInstance(AccessControl.class);
        metadata = server.getInstance(Metadata.class);
        properties = server.getInstance(SessionPropertyManager.class);
        keys = new ResultKeys(server.getInstance(SqlParser.class), server.getInstance(ConnectorServicesProvider.class));
    }

    /** {@code probe} is a finished query of the same caller. Whatever fails here, the statement itself will report. */
    Outcome analyse(String probe, String sql, ResultSettings limits) {
        boolean explain = false;
        try {
            Session caller = dispatcher.getQuery(new QueryId(probe)).getSession();
            QueryPreparer.PreparedQuery prepared = preparer.prepareQuery(caller, sql);
            if (prepared.getStatement() instanceof Explain plain
                    && plain.getOptions().isEmpty()) {
                explain = true;
                prepared = plain.getStatement() instanceof Query query
                        ? new QueryPreparer.PreparedQuery(query, prepared.getParameters(), Optional.empty())
                        : preparer.prepareQuery(caller, plain.getStatement());
            }
            if (!(prepared.getStatement() instanceof Query)) {
                return new Outcome(false, null, "it is not a query");
            }
            QueryPreparer.PreparedQuery query = prepared;
            Key key = key(caller, query, limits);
            return new Outcome(
                    explain,
                    new Keyed(
                            Fingerprint.of("trino result")
                                    .add(key.pinned())
                                    .add(key.current())
                                    .build(),
                            caller.getUser(),
                            key.tables(),
                            key.decrypted(),
                            id -> isReadBy(id, key, caller, query, limits)),
                    "");
        } catch (UncacheableException e) {
            return new Outcome(explain, null, requireNonNull(e.getMessage()));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug(e, "The query of %s has no key", probe);
            return new Outcome(explain, null, Refusals.failure(e));
        }
    }

    /** The query has had an analysis of its own, after ours. A listing is not part of that, and is made once more. */
    private boolean isReadBy(
            String id, Key key, Session caller, QueryPreparer.PreparedQuery query, ResultSettings limits) {
        try {
            Object execution = Fields.read(dispatcher.getQuery(new QueryId(id)), "queryExecutionFuture", Future.class)
                    .resultNow();
            Analysis analysis = Fields.read(execution, "analysis", Analysis.class);
            return keys.pinned(analysis, dispatcher.getQuery(new QueryId(id)).getSession())
                            .equals(key.pinned())
                    && (key.current().equals(ResultKeys.NOTHING_LISTED)
                            || key(caller, query, limits).equals(key));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug(e, "The result of %s is not stored", id);
            return false;
        }
    }

    private Key key(Session caller, QueryPreparer.PreparedQuery query, ResultSettings limits) {
        TransactionId transaction = transactions.beginTransaction(TransactionManager.DEFAULT_ISOLATION, true, true);
        try {
            Session session = withoutTransaction(caller).beginTransactionId(transaction, transactions, accessControl);
            metadata.beginQuery(session);
            try {
                Statement statement = query.getStatement();
                Analysis analysis = analyzers
                        .createAnalyzer(
                                session,
                                query.getParameters(),
                                ParameterExtractor.bindParameters(statement, query.getParameters()),
                                WarningCollector.NOOP,
                                new PlanOptimizersStatsCollector(0))
                        .analyze(statement);
                return new Key(
                        keys.pinned(analysis, session),
                        keys.current(analysis, session, limits.minTableAge()),
                        keys.isDecrypted(analysis),
                        analysis.getReferencedTables().stream()
                                .map(table -> String.join(".", table.getCatalog(), table.getSchema(), table.getTable()))
                                .distinct()
                                .toList());
            } finally {
                metadata.cleanupQuery(session);
            }
        } finally {
            Futures.getUnchecked(transactions.asyncAbort(transaction));
        }
    }

    /** Trino does not copy a session that has had a transaction. */
    private Session withoutTransaction(Session caller) {
        Session.SessionBuilder session = Session.builder(properties)
                .setQueryId(dispatcher.createQueryId())
                .setIdentity(caller.getIdentity())
                .setOriginalIdentity(caller.getOriginalIdentity())
                .setSource(caller.getSource())
                .setCatalog(caller.getCatalog())
                .setSchema(caller.getSchema())
                .setPath(caller.getPath())
                .setTimeZoneKey(caller.getTimeZoneKey())
                .setLocale(caller.getLocale())
                .setStart(caller.getStart())
                .setRemoteUserAddress(caller.getRemoteUserAddress())
                .setClientTags(caller.getClientTags())
                .setClientCapabilities(caller.getClientCapabilities())
                .setQueryDataEncoding(caller.getQueryDataEncoding())
                .setSystemProperties(caller.getSystemProperties());
        caller.getCatalogProperties()
                .forEach((catalog, values) ->
                        values.forEach((name, value) -> session.setCatalogSessionProperty(catalog, name, value)));
        return session.build();
    }
}
