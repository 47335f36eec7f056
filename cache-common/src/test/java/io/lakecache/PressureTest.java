package io.lakecache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.block.BlockCache;
import io.lakecache.block.CachedStream;
import io.lakecache.block.Source;
import io.lakecache.config.Budget;
import io.lakecache.config.Budgets;
import io.lakecache.config.Limit;
import io.lakecache.config.NodeSettings;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.metrics.Counter;
import io.lakecache.store.DiskStore;
import io.lakecache.store.SegmentedLru;
import io.lakecache.store.WriteAllowance;
import io.lakecache.store.WriteQueue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PressureTest {
    private static final int PAGE = 4096;
    private static final byte[] CONTENT = new byte[200 * PAGE];

    static {
        new Random(3).nextBytes(CONTENT);
    }

    @TempDir
    Path directory;

    private final Source source =
            (position, buffer, offset, length) -> System.arraycopy(CONTENT, (int) position, buffer, offset, length);
    private NodeSettings settings;
    private NodeCache cache;

    @BeforeEach
    void start() {
        settings = new NodeSettings(List.of(directory), PAGE, Map.of(Budget.MIN_FREE_DISK, 0L));
        cache = NodeCache.acquire(settings);
    }

    @AfterEach
    void stop() {
        cache.close();
    }

    @Test
    void budgetsShrinkAndGrowWhileTheCacheRuns() throws Exception {
        fetchedBy("t/snap-1.avro", WriteAllowance.UNLIMITED);
        assertThat(cache.statistics().get("blockCache.memoryBytes")).isGreaterThan(CONTENT.length);

        cache.budgets().set(Budget.BLOCK_MEMORY, 20 * PAGE);
        cache.budgets().set(Budget.BLOCK_DISK, 100 * PAGE);
        cache.flush();
        assertThat(cache.statistics().get("blockCache.memoryBytes")).isBetween(1L, 20L * PAGE);
        assertThat(CacheFiles.allocatedBytes(directory.resolve("blocks-v1"))).isBetween(50L * PAGE, 100L * PAGE);

        cache.budgets().set(Budget.BLOCK_DISK, 1000 * PAGE);
        assertThat(fetchedBy("data", WriteAllowance.UNLIMITED)).isEqualTo(CONTENT.length);
        assertThat(fetchedBy("data", WriteAllowance.UNLIMITED)).isZero();
    }

    @Test
    void otherNodesAdoptOnlyTheLatestValidBudgets() {
        Budgets.Changes atStart = cache.budgets().changes();
        cache.budgets().set(Budget.ROW_DISK, 7);
        assertThatThrownBy(() -> cache.budgets().set(Budget.ROW_MEMORY, Long.MAX_VALUE))
                .hasMessageContaining("row-cache.max-memory");

        Budgets worker = new Budgets(settings);
        worker.adopt(cache.budgets().changes());
        worker.adopt(atStart);
        assertThat(worker.of(Budget.ROW_DISK).bytes()).isEqualTo(7);
        assertThat(worker.of(Budget.ROW_MEMORY).bytes()).isEqualTo(Budget.ROW_MEMORY.defaultBytes());

        worker.adopt(new Budgets.Changes(cache.budgets().changes().millis() + 1, Map.of()));
        assertThat(worker.of(Budget.ROW_DISK).bytes())
                .as("after the coordinator's restart")
                .isEqualTo(Budget.ROW_DISK.defaultBytes());
    }

    @Test
    void pastTheWatermarkTheDiskIsGivenBackAndLaterTakenAgain() throws Exception {
        fetchedBy("data", WriteAllowance.UNLIMITED);
        cache.budgets().set(Budget.MIN_FREE_DISK, 1L << 60);
        cache.flush();
        assertThat(fetchedBy("data", WriteAllowance.UNLIMITED)).isEqualTo(CONTENT.length);
        assertThat(CacheFiles.entries(directory)).isEmpty();

        cache.budgets().set(Budget.MIN_FREE_DISK, 0);
        cache.flush();
        fetchedBy("data", WriteAllowance.UNLIMITED);
        assertThat(fetchedBy("data", WriteAllowance.UNLIMITED)).isZero();
    }

    @Test
    void aQueryWritesOnlyItsAllowanceAndFetchesNothingTwice() throws Exception {
        cache.budgets().set(Budget.QUERY_WRITES, 50 * PAGE);
        assertThat(fetchedBy("data", cache.allowances().of("first"))).isEqualTo(CONTENT.length);
        assertThat(CacheFiles.entries(directory)).hasSize(50);
        assertThat(cache.counters().get(Counter.DISK_CAPPED_BYTES)).isEqualTo(150 * PAGE);

        assertThat(fetchedBy("data", cache.allowances().of("second"))).isEqualTo(150 * PAGE);
        assertThat(CacheFiles.entries(directory)).hasSize(100);
    }

    @Test
    void aDiskThatIsSlowerThanTheSourceIsLeftAloneForAWhile() throws Exception {
        AtomicLong now = new AtomicLong();
        AtomicLong step = new AtomicLong();
        try (WriteQueue writes = new WriteQueue(1, 1 << 30)) {
            DiskStore disk = new DiskStore(
                    List.of(directory), "slow", new Limit(1 << 30), SegmentedLru::new, writes, cache.counters());
            try (BlockCache blocks =
                    new BlockCache(PAGE, new Limit(0), new Limit(0), disk, () -> now.addAndGet(step.get()))) {
                read(blocks, "data", WriteAllowance.UNLIMITED);
                writes.drain();
                assertThat(read(blocks, "data", WriteAllowance.UNLIMITED)).isZero();

                // Each look at the clock now takes this long, and a read of the disk has two.
                step.set(Duration.ofMillis(125).toNanos());
                assertThat(read(blocks, "data", WriteAllowance.UNLIMITED)).isPositive();
                assertThat(cache.counters().get(Counter.DISK_BYPASSED_BYTES)).isPositive();

                step.set(0);
                now.addAndGet(Duration.ofMinutes(1).toNanos());
                assertThat(read(blocks, "data", WriteAllowance.UNLIMITED)).isZero();
            }
        }
    }

    private long fetchedBy(String file, WriteAllowance allowance) throws Exception {
        long fetched = read(cache.blocks(), file, allowance);
        cache.flush();
        return fetched;
    }

    /** In pieces smaller than a page. Returns the bytes that came from the source. */
    private long read(BlockCache blocks, String file, WriteAllowance allowance) throws IOException {
        long before = cache.counters().get(Counter.BLOCK_FETCHED_BYTES);
        FileVersion version =
                FileVersion.writeOnce(new StorageScope(Fingerprint.of("scope").build(), false), file, CONTENT.length);
        CachedStream stream = new CachedStream(blocks.open(file, version, source, cache.counters(), allowance));
        byte[] bytes = new byte[CONTENT.length];
        for (int position = 0; position < bytes.length; ) {
            position += stream.read(bytes, position, Math.min(1000, bytes.length - position));
        }
        assertThat(bytes).isEqualTo(CONTENT);
        return cache.counters().get(Counter.BLOCK_FETCHED_BYTES) - before;
    }
}
