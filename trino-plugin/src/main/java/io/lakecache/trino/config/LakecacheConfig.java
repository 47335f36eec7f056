package io.lakecache.trino.config;

import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.lakecache.config.Admission;
import io.lakecache.config.Budget;
import io.lakecache.config.NodeSettings;
import io.lakecache.result.ResultSettings;
import io.lakecache.store.SharedTier;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The {@code lakecache.} properties of a catalog. */
// In Trino 476, @Config is declared as a qualifier.
@SuppressWarnings("UnnecessaryQualifier")
public final class LakecacheConfig {
    public static final String PREFIX = "lakecache.";

    private final Map<Budget, Long> budgets = new EnumMap<>(Budget.class);
    private List<String> directories = List.of(NodeSettings.defaultDirectory().toString());
    private DataSize pageSize = DataSize.succinctBytes(NodeSettings.DEFAULT_PAGE_SIZE_BYTES);
    private String sharedLocation = "";
    private boolean blockCacheEnabled = true;
    private boolean predicateCacheEnabled = true;
    private boolean rowCacheEnabled = true;
    private boolean resultCacheEnabled = true;
    private boolean keyIndexEnabled = true;
    private int minRuns = Admission.DEFAULT.minRuns();
    private double maxSelectivity = Admission.DEFAULT.maxSelectivity();

    public NodeSettings toNodeSettings() {
        return new NodeSettings(directories.stream().map(Path::of).toList(), pageSize.toBytes(), budgets);
    }

    public Admission toAdmission() {
        return new Admission(minRuns, maxSelectivity);
    }

    public List<String> getDirectories() {
        return directories;
    }

    @Config(PREFIX + NodeSettings.DIRECTORIES)
    @ConfigDescription("Local directories for the caches, separated by commas")
    public LakecacheConfig setDirectories(List<String> value) {
        directories = List.copyOf(value);
        return this;
    }

    public String getSharedLocation() {
        return sharedLocation;
    }

    @Config(PREFIX + SharedTier.LOCATION)
    @ConfigDescription("Where all nodes share offsets, rows and results: a directory or a URI")
    public LakecacheConfig setSharedLocation(String value) {
        sharedLocation = value.strip();
        return this;
    }

    public boolean isBlockCacheEnabled() {
        return blockCacheEnabled;
    }

    @Config(PREFIX + "block-cache.enabled")
    @ConfigDescription("Whether sessions use the block cache by default")
    public LakecacheConfig setBlockCacheEnabled(boolean value) {
        blockCacheEnabled = value;
        return this;
    }

    public DataSize getBlockCacheMaxSize() {
        return budget(Budget.BLOCK_DISK);
    }

    @Config(PREFIX + "block-cache.max-size")
    @ConfigDescription("Disk for the block cache, over all directories")
    public LakecacheConfig setBlockCacheMaxSize(DataSize value) {
        budgets.put(Budget.BLOCK_DISK, value.toBytes());
        return this;
    }

    public DataSize getBlockCacheMaxMemory() {
        return budget(Budget.BLOCK_MEMORY);
    }

    @Config(PREFIX + "block-cache.max-memory")
    @ConfigDescription("Heap for the block cache")
    public LakecacheConfig setBlockCacheMaxMemory(DataSize value) {
        budgets.put(Budget.BLOCK_MEMORY, value.toBytes());
        return this;
    }

    public boolean isPredicateCacheEnabled() {
        return predicateCacheEnabled;
    }

    @Config(PREFIX + "predicate-cache.enabled")
    @ConfigDescription("Whether sessions use the predicate cache by default")
    public LakecacheConfig setPredicateCacheEnabled(boolean value) {
        predicateCacheEnabled = value;
        return this;
    }

    public DataSize getPredicateCacheMaxSize() {
        return budget(Budget.PREDICATE_DISK);
    }

    @Config(PREFIX + "predicate-cache.max-size")
    @ConfigDescription("Disk for the predicate cache, over all directories")
    public LakecacheConfig setPredicateCacheMaxSize(DataSize value) {
        budgets.put(Budget.PREDICATE_DISK, value.toBytes());
        return this;
    }

    public DataSize getPredicateCacheMaxMemory() {
        return budget(Budget.PREDICATE_MEMORY);
    }

    @Config(PREFIX + "predicate-cache.max-memory")
    @ConfigDescription("Heap for the predicate cache")
    public LakecacheConfig setPredicateCacheMaxMemory(DataSize value) {
        budgets.put(Budget.PREDICATE_MEMORY, value.toBytes());
        return this;
    }

    public boolean isRowCacheEnabled() {
        return rowCacheEnabled;
    }

    @Config(PREFIX + "row-cache.enabled")
    @ConfigDescription("Whether sessions use the row cache by default")
    public LakecacheConfig setRowCacheEnabled(boolean value) {
        rowCacheEnabled = value;
        return this;
    }

    public boolean isResultCacheEnabled() {
        return resultCacheEnabled;
    }

    @Config(PREFIX + ResultSettings.ENABLED)
    @ConfigDescription("Whether sessions use the result cache by default")
    public LakecacheConfig setResultCacheEnabled(boolean value) {
        resultCacheEnabled = value;
        return this;
    }

    public DataSize getMetadataCacheMaxMemory() {
        return budget(Budget.METADATA_MEMORY);
    }

    @Config(PREFIX + "metadata-cache.max-memory")
    @ConfigDescription("Heap for parsed manifests")
    public LakecacheConfig setMetadataCacheMaxMemory(DataSize value) {
        budgets.put(Budget.METADATA_MEMORY, value.toBytes());
        return this;
    }

    public DataSize getResultCacheMaxMemory() {
        return budget(Budget.RESULT_MEMORY);
    }

    @Config(PREFIX + "result-cache.max-memory")
    @ConfigDescription("The coordinator's heap for results")
    public LakecacheConfig setResultCacheMaxMemory(DataSize value) {
        budgets.put(Budget.RESULT_MEMORY, value.toBytes());
        return this;
    }

    public boolean isKeyIndexEnabled() {
        return keyIndexEnabled;
    }

    @Config(PREFIX + "key-index.enabled")
    @ConfigDescription("Whether sessions use key indexes by default")
    public LakecacheConfig setKeyIndexEnabled(boolean value) {
        keyIndexEnabled = value;
        return this;
    }

    public DataSize getKeyIndexMaxSize() {
        return budget(Budget.INDEX_DISK);
    }

    @Config(PREFIX + "key-index.max-size")
    @ConfigDescription("Disk for key indexes, over all directories")
    public LakecacheConfig setKeyIndexMaxSize(DataSize value) {
        budgets.put(Budget.INDEX_DISK, value.toBytes());
        return this;
    }

    public DataSize getKeyIndexMaxMemory() {
        return budget(Budget.INDEX_MEMORY);
    }

    @Config(PREFIX + "key-index.max-memory")
    @ConfigDescription("Heap for MEMORY key indexes")
    public LakecacheConfig setKeyIndexMaxMemory(DataSize value) {
        budgets.put(Budget.INDEX_MEMORY, value.toBytes());
        return this;
    }

    public DataSize getRowCacheMaxSize() {
        return budget(Budget.ROW_DISK);
    }

    @Config(PREFIX + "row-cache.max-size")
    @ConfigDescription("Disk for the row cache, over all directories")
    public LakecacheConfig setRowCacheMaxSize(DataSize value) {
        budgets.put(Budget.ROW_DISK, value.toBytes());
        return this;
    }

    public DataSize getRowCacheMaxMemory() {
        return budget(Budget.ROW_MEMORY);
    }

    @Config(PREFIX + "row-cache.max-memory")
    @ConfigDescription("Heap for the row cache")
    public LakecacheConfig setRowCacheMaxMemory(DataSize value) {
        budgets.put(Budget.ROW_MEMORY, value.toBytes());
        return this;
    }

    public DataSize getMinFreeDisk() {
        return budget(Budget.MIN_FREE_DISK);
    }

    @Config(PREFIX + "disk.min-free")
    @ConfigDescription("The caches shrink to leave this much of their disks free")
    public LakecacheConfig setMinFreeDisk(DataSize value) {
        budgets.put(Budget.MIN_FREE_DISK, value.toBytes());
        return this;
    }

    public DataSize getMaxWritePerQuery() {
        return budget(Budget.QUERY_WRITES);
    }

    @Config(PREFIX + "disk.max-write-per-query")
    @ConfigDescription("What one query may add to a node's disk")
    public LakecacheConfig setMaxWritePerQuery(DataSize value) {
        budgets.put(Budget.QUERY_WRITES, value.toBytes());
        return this;
    }

    public DataSize getPageSize() {
        return pageSize;
    }

    @Config(PREFIX + NodeSettings.PAGE_SIZE)
    @ConfigDescription("The unit in which files are fetched and cached")
    public LakecacheConfig setPageSize(DataSize value) {
        pageSize = value;
        return this;
    }

    public int getMinRuns() {
        return minRuns;
    }

    @Config(PREFIX + Admission.MIN_RUNS)
    @ConfigDescription("The run of a filter that learns it")
    public LakecacheConfig setMinRuns(int value) {
        minRuns = value;
        return this;
    }

    public double getMaxSelectivity() {
        return maxSelectivity;
    }

    @Config(PREFIX + Admission.MAX_SELECTIVITY)
    @ConfigDescription("The largest share of scattered rows that a cached filter may match")
    public LakecacheConfig setMaxSelectivity(double value) {
        maxSelectivity = value;
        return this;
    }

    private DataSize budget(Budget budget) {
        return DataSize.succinctBytes(budgets.getOrDefault(budget, budget.defaultBytes()));
    }
}
