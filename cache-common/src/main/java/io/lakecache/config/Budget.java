package io.lakecache.config;

/** The byte limits of a node. Zero switches a tier off. */
public enum Budget {
    BLOCK_DISK("block-cache.max-size", 10L << 30),
    BLOCK_MEMORY("block-cache.max-memory", percentOfHeap(2)),
    METADATA_MEMORY("metadata-cache.max-memory", percentOfHeap(4)),
    PREDICATE_DISK("predicate-cache.max-size", 256L << 20),
    PREDICATE_MEMORY("predicate-cache.max-memory", percentOfHeap(2)),
    ROW_DISK("row-cache.max-size", 2L << 30),
    ROW_MEMORY("row-cache.max-memory", percentOfHeap(8)),
    RESULT_MEMORY("result-cache.max-memory", percentOfHeap(3)),
    INDEX_DISK("key-index.max-size", 10L << 30),
    INDEX_MEMORY("key-index.max-memory", percentOfHeap(5)),
    MIN_FREE_DISK("disk.min-free", 1L << 30),
    QUERY_WRITES("disk.max-write-per-query", 100L << 30);

    private final String key;
    private final long defaultBytes;

    Budget(String key, long defaultBytes) {
        this.key = key;
        this.defaultBytes = defaultBytes;
    }

    public String key() {
        return key;
    }

    public long defaultBytes() {
        return defaultBytes;
    }

    /** As statistics name it, such as {@code blockCache}. */
    public String layer() {
        int hyphen = key.indexOf('-');
        return key.substring(0, hyphen)
                + Character.toUpperCase(key.charAt(hyphen + 1))
                + key.substring(hyphen + 2, key.indexOf('.'));
    }

    public boolean isMemory() {
        return key.endsWith("max-memory");
    }

    /** Whether every node that reads files fills it. Results, manifests and indexes in memory are only kept where they are asked for. */
    boolean isFilledByScans() {
        return this != RESULT_MEMORY && this != METADATA_MEMORY && this != INDEX_MEMORY;
    }

    static long percentOfHeap(int percent) {
        return Runtime.getRuntime().maxMemory() / 100 * percent;
    }
}
