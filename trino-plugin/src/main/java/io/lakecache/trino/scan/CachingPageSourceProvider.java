package io.lakecache.trino.scan;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.lakecache.config.KeyIndex;
import io.lakecache.fetch.Warming;
import io.lakecache.index.KeyIndexes;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.Folders;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.predicate.Matches;
import io.lakecache.rows.ScanColumn;
import io.lakecache.scan.Hit;
import io.lakecache.scan.Learning;
import io.lakecache.scan.RangeRead;
import io.lakecache.trino.config.SessionSwitches;
import io.lakecache.trino.engine.CompiledFilter;
import io.lakecache.trino.files.ReadContext;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the splits of one scan in the way that the caches choose. */
public final class CachingPageSourceProvider extends VersionedPageSourceProvider {
    private static final Logger LOG = LoggerFactory.getLogger(CachingPageSourceProvider.class);

    private final StockConnector connector;
    private final ScanServices services;

    private final KeyIndexes.Storage storage;
    private final StockConnector.RangeOpener ranges;

    /** The scan's filter, as of the join filters that its latest split saw. */
    private @Nullable Planned planned;

    private record Planned(Fingerprint own, TupleDomain<ColumnHandle> joins, Optional<PlannedFilter> filter) {}

    public CachingPageSourceProvider(StockConnector connector, ScanServices services, KeyIndexes.Storage storage) {
        super(connector.connector().getPageSourceProviderFactory().createPageSourceProvider());
        this.connector = connector;
        this.services = services;
        this.storage = storage;

        this.ranges = connector.newRangeOpener(stock);
    }

    @Override
    ConnectorPageSource open(SplitRequest request) {
        if (!(request.split() instanceof CachingSplit ours)) {
            // The splits of metadata tables come with the system catalog's session, which lacks our properties.
            return connector.table(request.table()).isEmpty()
                    ? request.open(stock)
                    : read(request, ranges.isCurrent(request), 0, _ -> request.open(stock));
        }
        services.cache().budgets().adopt(ours.budgets());
        connector
                .name(request.table())
                .ifPresent(name -> services.noteTable(
                        Folders.ofFile(connector.file(ours.stock()).location()), name));
        if (ours.followers().isEmpty()) {
            return open(request.withSplit(ours.stock()), ours);
        }
        Iterator<ConnectorPageSource> readers = Iterators.transform(
                ours.members().iterator(),
                member -> open(
                        request.withSplit(CachingSplit.unwrap(member)),
                        member instanceof CachingSplit own ? own : ours));
        // A warm-up's fetches start when its readers are opened, and run side by side.
        return new BundlePageSource(
                ours.warmup().isPresent() ? Lists.newArrayList(readers).iterator() : readers);
    }

    private ConnectorPageSource open(SplitRequest request, CachingSplit ours) {
        boolean cacheable = ours.allowed() && ranges.isCurrent(request);
        return read(request, cacheable, ours.filter().map(SplitFilter::number).orElse(0L), context -> {
            if (ours.warmup().isPresent()) {
                return cacheable ? warm(request, ours.warmup().get(), ours.filter(), context) : new EmptyPageSource();
            }
            return ours.filter().isPresent() && cacheable
                    ? plan(request, ours.filter().get(), null, context.counters())
                            .reader()
                            .get()
                    : request.open(stock);
        });
    }

    private ConnectorPageSource read(
            SplitRequest request,
            boolean cacheable,
            long filterNumber,
            Function<ReadContext, ConnectorPageSource> reader) {
        ConnectorSession session = request.session();
        ReadContext context = new ReadContext(
                cacheable && SessionSwitches.isBlockCacheEnabled(session),
                session.getIdentity(),
                services.cache().counters().ofFilter(filterNumber).child(),
                services.cache().allowances().of(session.getQueryId()));
        return new MeteredPageSource(context, context.call(() -> reader.apply(context)));
    }

    @Override
    long sharedMemoryBytes() {
        return ranges.memoryBytes();
    }

    private ConnectorPageSource warm(
            SplitRequest asked, SplitWarmup warmup, Optional<SplitFilter> filter, ReadContext context) {
        SplitRequest request = warmup.adapt(asked);
        KeyIndex index = warmup.warming().index();
        if (index != null) {
            return index(request, index, context.counters());
        }
        return new WarmupPageSource(
                services.cache().warmups().join(warmup.warming()).start(ranges.extents(request, context)),
                warmup,
                services.self(),
                () -> filter.map(known -> plan(request, known, warmup.warming(), context.counters())));
    }

    /** A split that cannot be indexed is left to be scanned. */
    private ConnectorPageSource index(SplitRequest request, KeyIndex index, Counters counters) {
        try {
            ScanKey key = ScanKey.of(
                            index, request, connector.table(request.table()).orElseThrow())
                    .orElse(null);
            DataRange range =
                    key == null ? null : ranges.open(request, TupleDomain.all()).orElse(null);
            return key == null || range == null
                    ? new EmptyPageSource()
                    : services.cache()
                            .indexes()
                            .build(key.of(range, connector.file(request.split()).location()), storage, counters)
                            .<ConnectorPageSource>map(builder -> new IndexingPageSource(range, key, builder))
                            .orElseGet(EmptyPageSource::new);
        } catch (IOException e) {
            throw new TrinoException(
                    StandardErrorCode.GENERIC_INTERNAL_ERROR, "Cannot index a file: " + e.getMessage(), e);
        }
    }

    private PlannedRead asStock(SplitRequest request) {
        return new PlannedRead(new RangeRead.Stock<>(null), () -> request.open(stock));
    }

    /** Whatever goes wrong here leaves the split to the stock reader, whose errors are the ones to report. */
    private PlannedRead plan(SplitRequest request, SplitFilter own, @Nullable Warming warming, Counters counters) {
        try {
            TupleDomain<ColumnHandle> joins =
                    warming == null ? request.dynamicFilter().getCurrentPredicate() : TupleDomain.all();
            // A join whose other side is empty wants no row at all, and the stock reader knows that.
            PlannedFilter filter =
                    joins.isNone() ? null : filter(request, own, joins, warming).orElse(null);
            if (filter == null) {
                counters.ofTable(Folders.ofFile(connector.file(request.split()).location()))
                        .add(
                                Counter.PREDICATE_MISSES,
                                own.expression().isEmpty()
                                                || !SessionSwitches.isPredicateCacheEnabled(request.session())
                                        ? 0
                                        : 1);
                return asStock(request);
            }
            return ranges.open(request.withJoins(filter.joins()), filter.implied())
                    .map(range -> plan(request, filter, range, counters))
                    .orElseGet(() -> asStock(request));
        } catch (IOException | RuntimeException | StackOverflowError e) {
            LOG.debug("Split {} is read uncached", request.split(), e);
            return asStock(request);
        }
    }

    private synchronized Optional<PlannedFilter> filter(
            SplitRequest request, SplitFilter own, TupleDomain<ColumnHandle> joins, @Nullable Warming warming) {
        if (planned == null
                || !planned.own().equals(own.id())
                || !planned.joins().equals(joins)) {
            // Stays if the planning fails, so that only one split pays for it.
            planned = new Planned(own.id(), joins, Optional.empty());
            planned = new Planned(
                    own.id(),
                    joins,
                    PlannedFilter.of(
                            services, request, connector.table(request.table()).orElseThrow(), own, joins, warming));
        }
        return planned.filter();
    }

    private PlannedRead plan(SplitRequest request, PlannedFilter filter, DataRange range, Counters counters) {
        List<ColumnHandle> columns = new ArrayList<>(request.columns());
        range.deleteColumns().stream()
                .filter(column -> !request.columns().contains(column))
                .forEach(columns::add);
        List<ScanColumn<Block, Block>> scanColumns =
                columns.stream().map(filter.scanColumns()).toList();
        RangeLayout layout = new RangeLayout(
                services.cache().scans(), range, columns, request.columns().size());
        Supplier<Optional<Matches>> indexed = () -> filter.lookup()
                .flatMap(lookup -> services.cache()
                        .indexes()
                        .find(
                                lookup.key()
                                        .of(
                                                range,
                                                connector.file(request.split()).location()),
                                lookup.hashes(),
                                storage,
                                counters));
        RangeRead<Block, Block> read = services.cache()
                .scans()
                .open(
                        range.range(),
                        filter.filter(),
                        scanColumns,
                        indexed,
                        counters,
                        services.cache().allowances().of(request.session().getQueryId()));
        return new PlannedRead(
                read,
                switch (read) {
                    case RangeRead.Stock<Block, Block> _ -> () -> request.open(stock);
                    case RangeRead.Skip<Block, Block> _ -> EmptyPageSource::new;
                    case Hit<Block, Block> hit -> () -> HitPageSource.forEngine(hit, layout);
                    case Learning<Block, Block> learning -> {
                        CompiledFilter code = filter.code().get().orElse(null);
                        if (code == null) {
                            learning.giveUp();
                            yield () -> request.open(stock);
                        }
                        PageMatcher matcher = new PageMatcher(
                                code,
                                request.session(),
                                code.columns().stream()
                                        .map(filter.columns()::get)
                                        .mapToInt(columns::indexOf)
                                        .toArray());
                        yield () -> new LearningPageSource(learning, layout, matcher);
                    }
                });
    }
}
