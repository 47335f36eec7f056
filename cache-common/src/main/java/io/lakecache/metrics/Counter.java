package io.lakecache.metrics;

/** Something that the caches count. A range is the part of a file that one split or task reads. */
public enum Counter {
    BLOCK_HIT_BYTES("blockCache.hitBytes"),
    BLOCK_FETCHED_BYTES("blockCache.fetchedBytes"),
    BLOCK_FETCHES("blockCache.fetches"),
    METADATA_HITS("metadataCache.hits"),
    METADATA_MISSES("metadataCache.misses"),
    PREDICATE_HITS("predicateCache.hits"),
    PREDICATE_WIDER_HITS("predicateCache.widerHits"),
    PREDICATE_COARSE_HITS("predicateCache.coarseHits"),
    PREDICATE_MISSES("predicateCache.misses"),
    PREDICATE_LEARNT("predicateCache.learnt"),
    PREDICATE_GIVEN_UP("predicateCache.givenUp"),
    PREDICATE_UNSELECTIVE("predicateCache.unselective"),
    SKIPPED_ROWS("predicateCache.skippedRows"),
    SKIPPED_BYTES("predicateCache.skippedBytes"),
    SAVED_MICROS("predicateCache.savedMicros"),
    KNOWN_RANGES("predicateCache.knownRanges"),
    PRUNED_RANGES("predicateCache.prunedRanges"),
    KNOWN_ROWS("predicateCache.knownRows"),
    MATCHING_ROWS("predicateCache.matchingRows"),
    ROW_HITS("rowCache.hits"),
    ROW_MISSES("rowCache.misses"),
    ROW_PARTIAL_HITS("rowCache.partialHits"),
    ROWS_SERVED("rowCache.rows"),
    ROW_BYTES_SERVED("rowCache.bytes"),
    RESULT_HITS("resultCache.hits"),
    RESULT_MISSES("resultCache.misses"),
    RESULT_STORED("resultCache.stored"),
    PARTIAL_HITS("resultCache.partialHits"),
    PARTIALS_STORED("resultCache.partialsStored"),
    INDEX_HITS("keyIndex.hits"),
    INDEX_MISSES("keyIndex.misses"),
    INDEXED_ROWS("keyIndex.indexedRows"),
    SHARED_HITS("sharedCache.hits"),
    SHARED_MISSES("sharedCache.misses"),
    SHARED_STORED("sharedCache.stored"),
    SHARED_FAULTS("sharedCache.faults"),
    DISK_FAULTS("disk.faults"),
    DISK_DROPPED_WRITES("disk.droppedWrites"),
    DISK_CAPPED_BYTES("disk.cappedBytes"),
    DISK_BYPASSED_BYTES("disk.bypassedBytes");

    private final String label;
    private final String qualifiedLabel;

    Counter(String label) {
        this.label = label;
        this.qualifiedLabel = "lakecache." + label;
    }

    /** The name among an engine's own metrics. */
    public String qualifiedLabel() {
        return qualifiedLabel;
    }

    public String label() {
        return label;
    }
}
