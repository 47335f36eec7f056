package io.lakecache.trino.scan;

import com.google.common.base.Suppliers;
import io.lakecache.fetch.Warming;
import io.lakecache.filter.FilterIds;
import io.lakecache.filter.FilterPlan;
import io.lakecache.filter.FilterPlanner;
import io.lakecache.index.KeyHash;
import io.lakecache.key.Fingerprint;
import io.lakecache.rows.ScanColumn;
import io.lakecache.scan.ScanFilter;
import io.lakecache.trino.config.SessionSwitches;
import io.lakecache.trino.engine.CompiledFilter;
import io.lakecache.trino.engine.Conjunct;
import io.lakecache.trino.engine.Engine;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the caches make of a scan's filter and of the join filters that have reached it so far.
 *
 * @param columns the scan's cacheable columns, by id
 * @param scanColumns describes a column once for all splits
 * @param implied by the filter to learn
 * @param joins the join filters within the filter to learn
 * @param code the filter to learn; empty if it cannot be compiled
 */
record PlannedFilter(
        ScanFilter filter,
        Map<Fingerprint, ColumnHandle> columns,
        Function<ColumnHandle, ScanColumn<Block, Block>> scanColumns,
        TupleDomain<ColumnHandle> implied,
        TupleDomain<ColumnHandle> joins,
        Supplier<Optional<CompiledFilter>> code,
        Optional<Lookup> lookup) {
    private static final Logger LOG = LoggerFactory.getLogger(PlannedFilter.class);

    /** The keys that the filter asks of the table's index. */
    record Lookup(ScanKey key, List<Long> hashes) {}

    /** Counts a run. Empty if no entry can serve the scan, and it is not to learn. */
    static Optional<PlannedFilter> of(
            ScanServices services,
            SplitRequest request,
            StockConnector.TableColumns table,
            SplitFilter own,
            TupleDomain<ColumnHandle> joins,
            @Nullable Warming warming) {
        Engine engine = services.engine();
        ConnectorSession session = request.session();
        Map<Fingerprint, ColumnHandle> columns = new HashMap<>();
        request.columns().forEach(column -> table.id(column).ifPresent(id -> columns.put(id, column)));
        List<Conjunct> conjuncts = new ArrayList<>(
                own.conjuncts(engine, session, column -> table.id(column).orElseThrow()));
        Map<ColumnHandle, Conjunct> byJoinColumn = new HashMap<>();
        joins.getDomains()
                .orElseThrow()
                .forEach((column, domain) -> table.id(column)
                        .filter(columns::containsKey)
                        .ifPresent(id -> byJoinColumn.put(column, engine.conjunct(id, domain))));
        conjuncts.addAll(byJoinColumn.values());
        if (conjuncts.isEmpty()) {
            return Optional.empty();
        }

        FilterPlanner planner = services.cache().filters();
        FilterPlanner.Scan scan = new FilterPlanner.Scan(
                table.location(),
                engine.scope(session),
                conjuncts.stream().map(Conjunct::term).toList(),
                session.getQueryId().hashCode());
        FilterPlan plan = !SessionSwitches.isPredicateCacheEnabled(session)
                ? FilterPlan.none(scan.scope())
                : warming != null || own.repeated()
                        ? planner.promote(scan, services.admission())
                        : planner.plan(scan, services.admission());
        FilterIds ids = plan.ids(Optional::of);
        Optional<Lookup> lookup = own.index()
                .flatMap(index -> ScanKey.of(index, request, table))
                .flatMap(key -> KeyHash.wanted(scan.conjuncts(), key.ids()).map(hashes -> new Lookup(key, hashes)));
        if (ids.isEmpty() && lookup.isEmpty()) {
            return Optional.empty();
        }
        List<Conjunct> target = conjuncts.stream()
                .filter(conjunct -> plan.target().contains(conjunct.term().id()))
                .toList();
        Map<ColumnHandle, ScanColumn<Block, Block>> described = new ConcurrentHashMap<>();
        return Optional.of(new PlannedFilter(
                new ScanFilter(
                        ids,
                        own.stable(),
                        SessionSwitches.isRowCacheEnabled(session),
                        services.admission().maxSelectivity(),
                        warming),
                columns,
                column -> described.computeIfAbsent(
                        column,
                        _ -> new ScanColumn<>(
                                table.id(column).orElse(null),
                                new BlockFormat(table.type(column), engine.blockSerde()))),
                TupleDomain.intersect(target.stream().map(Conjunct::implied).toList())
                        .transformKeys(columns::get),
                joins.filter(
                        (column, _) -> byJoinColumn.containsKey(column) && target.contains(byJoinColumn.get(column))),
                Suppliers.memoize(() -> compile(engine, session, target)),
                lookup));
    }

    private static Optional<CompiledFilter> compile(Engine engine, ConnectorSession session, List<Conjunct> conjuncts) {
        try {
            return Optional.of(engine.compile(session, conjuncts));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug("The filter of query {} runs uncached", session.getQueryId(), e);
            return Optional.empty();
        }
    }
}
