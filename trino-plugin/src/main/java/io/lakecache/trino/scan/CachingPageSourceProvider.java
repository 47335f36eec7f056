package io.lakecache.trino.scan;

import io.lakecache.fetch.Warming;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.rows.ScanColumn;
import io.lakecache.scan.Hit;
import io.lakecache.scan.Learning;
import io.lakecache.scan.RangeRead;
import io.lakecache.scan.ScanFilter;
import io.lakecache.trino.config.SessionSwitches;
import io.lakecache.trino.engine.CompiledFilter;
import io.lakecache.trino.files.ReadContext;
import io.trino.spi.block.Block;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.predicate.TupleDomain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens the splits of one scan in the way that the caches choose. */
public final class CachingPageSourceProvider extends VersionedPageSourceProvider {
    private static final Logger LOG = LoggerFactory.getLogger(CachingPageSourceProvider.class);

    private final StockConnector connector;
    private final ScanServices services;

    private final StockConnector.RangeOpener ranges;
    private final Map<Fingerprint, Optional<CompiledFilter>> compiled = new ConcurrentHashMap<>();

    public CachingPageSourceProvider(StockConnector connector, ScanServices services) {
        super(connector.connector().getPageSourceProviderFactory().createPageSourceProvider());
        this.connector = connector;
        this.services = services;

        this.ranges = connector.newRangeOpener(stock);
    }

    @Override
    ConnectorPageSource open(SplitRequest asked) {
        ConnectorSplit split = asked.split();
        ConnectorSession session = asked.session();
        SplitRequest request = asked.withSplit(CachingSplit.unwrap(split));
        // The splits of metadata tables come with the system catalog's session, which lacks our properties.
        if (!(split instanceof CachingSplit) && connector.table(request.table()).isEmpty()) {
            return request.open(stock);
        }
        boolean cacheable = !(split instanceof CachingSplit rule && !rule.allowed()) && ranges.isCurrent(request);
        ReadContext context = new ReadContext(
                cacheable && SessionSwitches.isBlockCacheEnabled(session),
                session.getIdentity(),
                services.cache().counters().child());
        return new MeteredPageSource(context, context.call(() -> {
            if (split instanceof CachingSplit ours && ours.warmup().isPresent()) {
                return cacheable ? warm(request, ours.warmup().get(), ours.filter(), context) : new EmptyPageSource();
            }
            // A join whose other side is empty wants no row at all, and the stock reader knows that.
            if (split instanceof CachingSplit ours
                    && ours.filter().isPresent()
                    && cacheable
                    && !request.dynamicFilter().getCurrentPredicate().isNone()) {
                return plan(request, ours.filter().get(), null, context.counters())
                        .reader()
                        .get();
            }
            return request.open(stock);
        }));
    }

    @Override
    long sharedMemoryBytes() {
        return ranges.memoryBytes();
    }

    private ConnectorPageSource warm(
            SplitRequest asked, SplitWarmup warmup, Optional<SplitFilter> filter, ReadContext context) {
        SplitRequest request = warmup.adapt(asked);
        return new WarmupPageSource(
                services.cache().warmups().join(warmup.warming()).start(ranges.extents(request, context)),
                warmup,
                services.self(),
                () -> filter.map(known -> plan(request, known, warmup.warming(), context.counters())));
    }

    private PlannedRead asStock(SplitRequest request) {
        return new PlannedRead(new RangeRead.Stock<>(null), () -> request.open(stock));
    }

    /** Whatever goes wrong here leaves the split to the stock reader, whose errors are the ones to report. */
    private PlannedRead plan(SplitRequest request, SplitFilter filter, @Nullable Warming warming, Counters counters) {
        try {
            Optional<DataRange> range = ranges.open(request);
            if (range.isPresent()) {
                return plan(request, filter, warming, range.get(), counters);
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("Split {} is read uncached", request.split(), e);
        }
        return asStock(request);
    }

    private PlannedRead plan(
            SplitRequest request, SplitFilter filter, @Nullable Warming warming, DataRange range, Counters counters) {
        List<ColumnHandle> columns = new ArrayList<>(request.columns());
        range.deleteColumns().stream()
                .filter(column -> !request.columns().contains(column))
                .forEach(columns::add);
        StockConnector.TableColumns table = connector.table(request.table()).orElseThrow();
        List<ScanColumn<Block, Block>> scanColumns = columns.stream()
                .map(column -> new ScanColumn<>(
                        table.id(column).orElse(null),
                        new BlockFormat(table.type(column), services.engine().blockSerde())))
                .toList();
        ScanFilter scanFilter = new ScanFilter(
                filter.id(),
                filter.stable(),
                filter.mayLearn(),
                SessionSwitches.isRowCacheEnabled(request.session()),
                services.admission().maxSelectivity(),
                warming);
        RangeLayout layout = new RangeLayout(range, columns, request.columns().size());

        RangeRead<Block, Block> read = services.cache().scans().open(range.range(), scanFilter, scanColumns, counters);
        return new PlannedRead(
                read,
                switch (read) {
                    case RangeRead.Stock<Block, Block> _ -> () -> request.open(stock);
                    case RangeRead.Skip<Block, Block> _ -> EmptyPageSource::new;
                    case Hit<Block, Block> hit -> () -> new HitPageSource(hit, layout);
                    case Learning<Block, Block> learning -> {
                        Optional<CompiledFilter> code =
                                compiled.computeIfAbsent(filter.id(), _ -> compile(filter, request.session()));
                        if (code.isEmpty()) {
                            learning.giveUp();
                            yield () -> request.open(stock);
                        }
                        PageMatcher matcher = new PageMatcher(
                                code.get(),
                                request.session(),
                                filter.columns().stream()
                                        .mapToInt(columns::indexOf)
                                        .toArray());
                        TupleDomain<ColumnHandle> implied =
                                code.get().impliedDomain().transformKeys(filter.columns()::get);
                        yield () -> new LearningPageSource(learning, layout, matcher, implied);
                    }
                });
    }

    private Optional<CompiledFilter> compile(SplitFilter filter, ConnectorSession session) {
        try {
            return Optional.of(filter.compile(services.engine(), session));
        } catch (RuntimeException | StackOverflowError e) {
            LOG.debug("The filter of query {} runs uncached", session.getQueryId(), e);
            return Optional.empty();
        }
    }
}
