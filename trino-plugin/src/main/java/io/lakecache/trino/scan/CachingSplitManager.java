package io.lakecache.trino.scan;

import io.lakecache.config.KeyIndex;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.Folders;
import io.lakecache.metrics.Refusals;
import io.lakecache.placement.Placement;
import io.lakecache.trino.config.SessionSwitches;
import io.lakecache.trino.engine.EngineFilter;
import io.lakecache.warmup.HotFilter;
import io.trino.spi.HostAddress;
import io.trino.spi.Node;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a scan's filter where it is final: when the engine asks for splits. The engine still applies it itself. */
public record CachingSplitManager(
        StockConnector stock, ScanServices services, ScanPolicy policy, OurFunctions ourFunctions)
        implements VersionedSplitManager {
    private static final Logger LOG = LoggerFactory.getLogger(CachingSplitManager.class);

    /** A longer filter, such as a list of thousands, is not sent with every split until it has repeated. */
    private static final int LARGE_FILTER_CHARACTERS = 128 << 10;

    /** Gives the splits of our own table functions, and nothing for any other. */
    public interface OurFunctions {
        Optional<ConnectorSplitSource> splits(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                ConnectorTableFunctionHandle function);
    }

    @Override
    public ConnectorSplitSource splits(ScanRequest request) {
        ConnectorSession session = request.session();
        ConnectorTableHandle table = request.table();
        Supplier<ConnectorSplitSource> splits = request.stock();
        SchemaTableName name = stock.name(table).orElse(null);
        StockConnector.TableColumns columns = stock.table(table).orElse(null);
        if (name == null) {
            return splits.get();
        }
        FilterNotes notes = new FilterNotes(services, session, name);
        if (!policy.allows(name)) {
            notes.refuse(Refusals.DENIED);
            return new CachingSplitSource(
                    stock,
                    splits.get(),
                    false,
                    split -> CachingSplit.denied(
                            split, services.cache().budgets().changes()));
        }
        if (columns == null) {
            notes.refuse(Refusals.KIND_OF_SCAN);
            return splits.get();
        }
        services.noteTable(Folders.ofDirectory(columns.location()), name);
        Optional<KeyIndex> index =
                SessionSwitches.isKeyIndexEnabled(session) ? policy.keyIndex(name) : Optional.empty();
        boolean filtering = SessionSwitches.isPredicateCacheEnabled(session) || index.isPresent();
        Optional<EngineFilter> filter = filtering ? describe(notes, columns, request.constraint()) : Optional.empty();
        WarmupScans.Scan warmup = services.warmups().find(session, name).orElse(null);
        if (warmup != null) {
            return warmup.replay().isPresent()
                    ? replay(
                            request.transaction(),
                            session,
                            table,
                            warmup,
                            warmup.replay().get())
                    : warm(session, splits, columns, warmup, filter);
        }
        Optional<SplitFilter> admitted = filtering
                ? Optional.of(filter.map(known -> admit(session, name, columns, known, index.isPresent()))
                        .orElse(SplitFilter.NONE)
                        .with(
                                index,
                                SessionSwitches.isPredicateCacheEnabled(session) ? log(notes, columns, filter) : 0))
                : Optional.empty();
        return admitted.isEmpty() && !SessionSwitches.isBlockCacheEnabled(session)
                ? splits.get()
                : place(splits.get(), !columns.isBucketed(), admitted, _ -> Optional.empty());
    }

    @Override
    public ConnectorSplitSource getSplits(
            ConnectorTransactionHandle transaction, ConnectorSession session, ConnectorTableFunctionHandle function) {
        return ourFunctions
                .splits(transaction, session, function)
                .orElseGet(() -> stock.connector().getSplitManager().getSplits(transaction, session, function));
    }

    private Optional<EngineFilter> describe(
            FilterNotes notes, StockConnector.TableColumns columns, Constraint constraint) {
        try {
            return services.engine().describe(notes.session(), constraint, columns::id, notes::refuse);
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug("The filter of query {} runs uncached", notes.session().getQueryId(), e);
            notes.refuse(Refusals.failure(e));
            return Optional.empty();
        }
    }

    private static long log(FilterNotes notes, StockConnector.TableColumns columns, Optional<EngineFilter> filter) {
        try {
            return notes.log(columns, filter);
        } catch (RuntimeException | StackOverflowError e) {
            notes.refuse(Refusals.failure(e));
            return 0;
        }
    }

    private SplitFilter admit(
            ConnectorSession session,
            SchemaTableName name,
            StockConnector.TableColumns columns,
            EngineFilter filter,
            boolean indexed) {
        if (SessionSwitches.isPredicateCacheEnabled(session)
                && filter.expression().length() <= HotFilter.MAX_CHARACTERS) {
            Fingerprint scan = Fingerprint.of("scan")
                    .add(filter.id())
                    .add(columns.predicate().hashCode())
                    .add(Set.copyOf(columns.projection()).hashCode())
                    .build();
            policy.noteFilter(
                    session,
                    name,
                    columns,
                    scan,
                    () -> new WarmupScans.Replay(
                            filter,
                            columns.predicate(),
                            Stream.concat(filter.columns().stream(), columns.projection().stream())
                                    .distinct()
                                    .toList()));
        }
        if (indexed || filter.expression().length() <= LARGE_FILTER_CHARACTERS) {
            return SplitFilter.of(filter, false);
        }
        return services.cache()
                        .history()
                        .admit(
                                columns.location(),
                                filter.id(),
                                session.getQueryId().hashCode(),
                                services.admission())
                ? SplitFilter.of(filter, true)
                : SplitFilter.NONE;
    }

    private ConnectorSplitSource warm(
            ConnectorSession session,
            Supplier<ConnectorSplitSource> splits,
            StockConnector.TableColumns columns,
            WarmupScans.Scan warmup,
            Optional<EngineFilter> filter) {
        if (warmup.warming().needsBlockCache()
                && (!services.hasBlockCache() || !SessionSwitches.isBlockCacheEnabled(session))) {
            throw new TrinoException(
                    StandardErrorCode.NOT_SUPPORTED,
                    "Cannot warm a table while the block cache is off, or fs.cache.enabled is set");
        }
        filter.filter(known -> known.expression().length() > LARGE_FILTER_CHARACTERS)
                .ifPresent(known ->
                        services.cache().history().promote(columns.location(), known.id(), services.admission()));
        return place(
                new NewestFirstSplitSource(
                        splits.get(), split -> stock.file(split).age(), warmup.files()),
                !columns.isBucketed(),
                filter.map(known -> SplitFilter.of(known, true)),
                split -> Optional.of(new SplitWarmup(
                        warmup.warming(),
                        warmup.files().partition(stock.file(split).location()),
                        Optional.empty(),
                        List.of())));
    }

    /** Prunes the table's current files as the hot filter's query did. */
    private ConnectorSplitSource replay(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorTableHandle table,
            WarmupScans.Scan warmup,
            WarmupScans.Replay replay) {
        ConnectorTableHandle pruned = stock.metadata(session, transaction)
                .applyFilter(session, table, new Constraint(replay.predicate()))
                .map(ConstraintApplicationResult::getHandle)
                .orElse(table);
        ConnectorSplitSource splits = VersionedSplitManager.all(stock, transaction, session, pruned);
        return place(
                new NewestFirstSplitSource(splits, split -> stock.file(split).age(), warmup.files()),
                false,
                Optional.of(SplitFilter.of(replay.filter(), true)),
                _ -> Optional.of(new SplitWarmup(warmup.warming(), "", Optional.of(pruned), replay.columns())));
    }

    private Optional<HostAddress> owner(ConnectorSplit split, Placement<Node> placement) {
        StockConnector.SplitFile file = stock.file(split);
        return split.isRemotelyAccessible()
                ? placement.owner(file.location() + ":" + file.start()).map(Node::getHostAndPort)
                : Optional.empty();
    }

    private ConnectorSplitSource place(
            ConnectorSplitSource splits,
            boolean mayBundle,
            Optional<SplitFilter> filter,
            Function<ConnectorSplit, Optional<SplitWarmup>> warmup) {
        Placement<Node> placement = new Placement<>(services.nodes().getWorkerNodes(), Node::getNodeIdentifier);
        return new CachingSplitSource(
                stock,
                splits,
                mayBundle,
                split -> new CachingSplit(
                        split,
                        List.of(),
                        split.getSplitWeight().getRawValue(),
                        filter,
                        owner(split, placement),
                        true,
                        warmup.apply(split),
                        services.cache().budgets().changes()));
    }
}
