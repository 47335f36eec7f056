package io.lakecache;

import io.lakecache.block.BlockCache;
import io.lakecache.config.Budget;
import io.lakecache.config.Budgets;
import io.lakecache.config.Clearing;
import io.lakecache.config.InvalidSettingException;
import io.lakecache.config.Layer;
import io.lakecache.config.Limit;
import io.lakecache.config.NodeSettings;
import io.lakecache.fetch.WarmupRuns;
import io.lakecache.filter.FilterHistory;
import io.lakecache.filter.FilterPlanner;
import io.lakecache.index.KeyIndexes;
import io.lakecache.insight.FilterLog;
import io.lakecache.key.AccessChecks;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.metrics.Refusals;
import io.lakecache.metrics.StatisticsBean;
import io.lakecache.metrics.TableNames;
import io.lakecache.metrics.Usage;
import io.lakecache.placement.TaskPlanner;
import io.lakecache.predicate.PredicateCache;
import io.lakecache.result.ResultCache;
import io.lakecache.rows.RowCache;
import io.lakecache.scan.ScanCache;
import io.lakecache.store.BenefitOrder;
import io.lakecache.store.DiskStore;
import io.lakecache.store.DiskWatch;
import io.lakecache.store.EvictionPolicy;
import io.lakecache.store.SegmentedLru;
import io.lakecache.store.SharedTier;
import io.lakecache.store.WriteAllowances;
import io.lakecache.store.WriteQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Every cache of one process. All who name the same directories share one, and the last to leave closes it. */
public final class NodeCache implements AutoCloseable {
    private static final long MAX_PENDING_WRITE_BYTES =
            Math.min(512L << 20, Runtime.getRuntime().maxMemory() / 16);

    /** Guards {@link #users} too. */
    private static final Map<List<Path>, NodeCache> OPEN = new HashMap<>();

    private final NodeSettings settings;
    private final Budgets budgets;
    private final WriteAllowances allowances;
    private final DiskWatch watch;
    private final Counters counters = new Counters();
    private final FilterLog filterLog = new FilterLog();
    private final Refusals refusals = new Refusals();
    private final FilterHistory history;
    private final FilterPlanner filters;
    private final TaskPlanner planner;
    private final AccessChecks accessChecks;
    private final WriteQueue writes;
    private final BlockCache blocks;
    private final PredicateCache predicates;
    private final RowCache rows;
    private final ScanCache scans;
    private final ResultCache results;
    private final KeyIndexes indexes;
    private final WarmupRuns warmups;
    private final SharedTier shared = new SharedTier(counters);
    private final TableNames tableNames = new TableNames();
    private final List<Tier> tiers = new ArrayList<>();
    private int users;
    private @Nullable Runnable unregister;

    /** The memory or the disk of one layer. */
    private record Tier(Budget budget, LongSupplier bytes, Consumer<Usage.Entries> entries) {}

    private NodeCache(NodeSettings settings, WriteQueue writes) throws IOException {
        this.settings = settings;
        this.writes = writes;
        this.budgets = new Budgets(settings);
        DiskStore blockDisk = disk("blocks", Budget.BLOCK_DISK, SegmentedLru::new);
        DiskStore predicateDisk = disk("predicates", Budget.PREDICATE_DISK, BenefitOrder::new);
        DiskStore rowDisk = disk("rows", Budget.ROW_DISK, BenefitOrder::new);
        DiskStore indexDisk = disk("indexes", Budget.INDEX_DISK, SegmentedLru::new);
        Limit blockMemory = budgets.of(Budget.BLOCK_MEMORY);
        this.accessChecks = new AccessChecks(blockMemory.share(0.25));
        this.blocks = new BlockCache(
                (int) settings.pageSizeBytes(),
                blockMemory.share(0.75),
                budgets.of(Budget.METADATA_MEMORY),
                blockDisk,
                System::nanoTime);
        Limit predicateMemory = budgets.of(Budget.PREDICATE_MEMORY);
        this.history = new FilterHistory(predicateDisk);
        this.filters = new FilterPlanner(history, predicateDisk, predicateMemory.share(1 / 6.0));
        this.planner = new TaskPlanner(predicateMemory.share(1 / 3.0));
        this.predicates = new PredicateCache(predicateMemory.share(0.5), predicateDisk, shared);
        this.rows = new RowCache(budgets.of(Budget.ROW_MEMORY), rowDisk, shared);
        this.results = new ResultCache(budgets.of(Budget.RESULT_MEMORY), shared, counters, refusals);
        this.indexes = new KeyIndexes(budgets.of(Budget.INDEX_MEMORY), indexDisk);
        this.allowances = new WriteAllowances(budgets.of(Budget.QUERY_WRITES), counters);
        this.watch =
                new DiskWatch(List.of(blockDisk, rowDisk, indexDisk, predicateDisk), budgets.of(Budget.MIN_FREE_DISK));

        this.warmups = new WarmupRuns(blocks);
        this.scans = new ScanCache(predicates, rows, warmups);
        tiers.addAll(List.of(
                new Tier(
                        Budget.BLOCK_MEMORY,
                        () -> blocks.memoryBytes() + accessChecks.memoryBytes(),
                        blocks::reportMemory),
                new Tier(Budget.METADATA_MEMORY, blocks::parsedBytes, blocks::reportParsed),
                new Tier(
                        Budget.PREDICATE_MEMORY,
                        () -> predicates.memoryBytes() + planner.memoryBytes() + filters.memoryBytes(),
                        usage -> {
                            predicates.reportMemory(usage);
                            planner.reportMemory(usage);
                        }),
                new Tier(Budget.ROW_MEMORY, rows::memoryBytes, rows::reportMemory),
                new Tier(Budget.RESULT_MEMORY, results::memoryBytes, usage -> {}),
                new Tier(Budget.INDEX_MEMORY, indexes::memoryBytes, indexes::reportMemory)));
    }

    /** Close the result exactly once. */
    public static NodeCache acquire(NodeSettings settings) {
        synchronized (OPEN) {
            NodeCache cache = OPEN.computeIfAbsent(settings.directories(), directories -> create(settings));
            Optional<String> difference = cache.settings.difference(settings);
            if (difference.isPresent()) {
                throw new InvalidSettingException(
                        difference.get(),
                        "another catalog uses the cache in " + settings.directories() + " with a different value");
            }
            cache.users++;
            return cache;
        }
    }

    private static NodeCache create(NodeSettings settings) {
        WriteQueue writes = new WriteQueue(settings.directories().size(), MAX_PENDING_WRITE_BYTES);
        try {
            return new NodeCache(settings, writes);
        } catch (IOException e) {
            writes.close();
            throw new InvalidSettingException(NodeSettings.DIRECTORIES, "cannot write to the cache directory: " + e);
        }
    }

    /** Shows the statistics in JMX until the cache closes. Of those who share it, the first names it. */
    public void register(String name) {
        synchronized (OPEN) {
            if (unregister == null) {
                unregister = StatisticsBean.register(name, this::statistics);
            }
        }
    }

    public Budgets budgets() {
        return budgets;
    }

    public WriteAllowances allowances() {
        return allowances;
    }

    public FilterLog filterLog() {
        return filterLog;
    }

    public Refusals refusals() {
        return refusals;
    }

    public BlockCache blocks() {
        return blocks;
    }

    public ScanCache scans() {
        return scans;
    }

    public ResultCache results() {
        return results;
    }

    public KeyIndexes indexes() {
        return indexes;
    }

    public WarmupRuns warmups() {
        return warmups;
    }

    /** Returns the bytes of memory and disk that it freed. Rows are of no use without their offsets, and go with them. */
    public long clear(Clearing clearing) throws InterruptedException {
        flush();
        long before = heldBytes();
        if (clearing.layers().contains(Layer.BLOCK)) {
            blocks.clear(clearing::covers);
        }
        if (clearing.layers().contains(Layer.PREDICATE)) {
            predicates.clear(clearing::covers);
            planner.clear(clearing::covers);
        }
        if (clearing.layers().contains(Layer.PREDICATE) || clearing.layers().contains(Layer.ROW)) {
            rows.clear(clearing::covers);
        }
        if (clearing.layers().contains(Layer.RESULT)) {
            results.clear();
        }
        if (clearing.layers().contains(Layer.INDEX)) {
            indexes.clear(clearing::covers);
        }
        return Math.max(0, before - heldBytes());
    }

    private long heldBytes() {
        // Other processes' pages are cleared too.
        return tiers.stream()
                .mapToLong(tier -> tier.budget() == Budget.BLOCK_DISK
                        ? blocks.sharedDiskBytes()
                        : tier.bytes().getAsLong())
                .sum();
    }

    public SharedTier shared() {
        return shared;
    }

    public TableNames tableNames() {
        return tableNames;
    }

    public FilterHistory history() {
        return history;
    }

    public FilterPlanner filters() {
        return filters;
    }

    public TaskPlanner planner() {
        return planner;
    }

    public AccessChecks accessChecks() {
        return accessChecks;
    }

    public Counters counters() {
        return counters;
    }

    /** Waits until what queries have cached so far is on disk, and in the shared tier, and the disk is within its limits. */
    public void flush() throws InterruptedException {
        writes.drain();
        shared.drain();
        watch.fit();
    }

    /** Every counter, and the bytes that each tier holds and may hold, by name. */
    public Map<String, Long> statistics() {
        Map<String, Long> values = new LinkedHashMap<>();
        for (Counter counter : Counter.values()) {
            values.put(counter.label(), counters.get(counter));
        }
        values.put("disk.pendingBytes", writes.pendingBytes());
        for (Tier tier : tiers) {
            String name = tier.budget().layer() + (tier.budget().isMemory() ? ".memory" : ".disk");
            values.put(name + "Bytes", tier.bytes().getAsLong());
            values.put(name + "MaxBytes", budgets.of(tier.budget()).bytes());
        }
        return values;
    }

    /** Visits every entry. */
    public Usage usage() {
        Usage usage = new Usage(counters);
        tiers.forEach(tier -> usage.add(tier.budget(), tier.bytes().getAsLong(), tier.entries()));
        return usage;
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(settings.directories());
                Optional.ofNullable(unregister).ifPresent(Runnable::run);
                watch.close();
                blocks.close();
                shared.close();
                writes.close();
            }
        }
    }

    private DiskStore disk(String name, Budget budget, Supplier<EvictionPolicy<Long>> policy) throws IOException {
        DiskStore store = new DiskStore(settings.directories(), name, budgets.of(budget), policy, writes, counters);
        tiers.add(new Tier(budget, store::usedBytes, store::report));
        return store;
    }
}
