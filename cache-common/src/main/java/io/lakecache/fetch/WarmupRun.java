package io.lakecache.fetch;

import io.lakecache.block.BlockCache;
import io.lakecache.fetch.Tally.Measure;
import io.lakecache.store.Threads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;

/** One warm-up on one node: its threads, the pages that it has seen, and what is left of its budget. */
public final class WarmupRun {
    private static final int MAX_REQUEST_BYTES = 16 << 20;

    final Warming warming;
    final PageWarmer pages = new PageWarmer();
    final ThreadPoolExecutor threads;
    private final BlockCache blocks;
    private final AtomicLong learntBytes = new AtomicLong();
    private long reportedUsedBytes;
    private long reportedCapacityBytes;

    WarmupRun(Warming warming, BlockCache blocks) {
        this.warming = warming;
        this.blocks = blocks;
        this.threads = Threads.idlePool("lakecache-warmer", warming.parallelism(), Duration.ofSeconds(2));
    }

    /** Starts to fetch the files of one range: its data, and its deletes. */
    public RangeWarmup start(List<Extent> extents) {
        return new RangeWarmup(this, warming.pages() == Warming.Pages.IGNORE ? List.of() : extents);
    }

    /** Whether the budget allows learning one more range. The last one may pass it. */
    public boolean spendOnLearning(long rangeBytes) {
        return learntBytes.getAndAdd(rangeBytes) < warming.maxLearnBytes();
    }

    /** As large as pays, while all the requests in flight stay within a sixteenth of the heap. */
    long requestBytes() {
        return Math.min(MAX_REQUEST_BYTES, Runtime.getRuntime().maxMemory() / 16 / warming.parallelism());
    }

    /** Adds the change since the last report, so that the reports add up to the usage at the end. */
    synchronized void reportUsage(Tally tally) {
        long used = blocks.sharedDiskBytes();
        tally.add(Measure.USED_BYTES, used - reportedUsedBytes);
        tally.add(Measure.CAPACITY_BYTES, blocks.diskCapacityBytes() - reportedCapacityBytes);
        reportedUsedBytes = used;
        reportedCapacityBytes = blocks.diskCapacityBytes();
    }
}
