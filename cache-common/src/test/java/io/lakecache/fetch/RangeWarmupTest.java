package io.lakecache.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.NodeCache;
import io.lakecache.block.CachedFile;
import io.lakecache.config.Budget;
import io.lakecache.config.Clearing;
import io.lakecache.config.Layer;
import io.lakecache.config.NodeSettings;
import io.lakecache.fetch.Tally.Measure;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.Folders;
import io.lakecache.key.StorageScope;
import io.lakecache.sql.WarmupOptions;
import io.lakecache.store.Hold;
import io.lakecache.store.WriteAllowance;
import java.io.FileNotFoundException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RangeWarmupTest {
    private static final int PAGE = 64 << 10;
    private static final int CACHE_PAGES = 100;
    private static final StorageScope SCOPE =
            new StorageScope(Fingerprint.of("test").build(), false);

    @TempDir
    Path directory;

    private final AtomicLong fetched = new AtomicLong();
    private NodeCache cache;

    @BeforeEach
    void open() {
        cache = NodeCache.acquire(
                new NodeSettings(List.of(directory), PAGE, Map.of(Budget.BLOCK_DISK, CACHE_PAGES * (PAGE + 4096L))));
    }

    @AfterEach
    void close() {
        cache.close();
    }

    @Test
    void aSecondWarmUpAndTheNextReadFetchNothing() throws Exception {
        assertThat(warm("a", 30, 0).get(Measure.WRITTEN_BYTES))
                .isEqualTo(30L * PAGE)
                .isEqualTo(fetched.get());
        Tally again = warm("a", 30, 0);
        assertThat(again.get(Measure.WRITTEN_BYTES)).isZero();
        assertThat(again.get(Measure.FOUND_BYTES)).isEqualTo(30L * PAGE);
        assertThat(read("a", 30)).isZero();
    }

    /** Hazard 51. */
    @Test
    void whatDoesNotFitIsCountedAndMostlyNotFetched() throws Exception {
        Tally tally = warm("big", 10 * CACHE_PAGES, 0);
        assertThat(tally.wantedBytes()).isEqualTo(10L * CACHE_PAGES * PAGE);
        assertThat(tally.cachedBytes() / PAGE).isBetween(80L, 90L);
        assertThat(cache.statistics().get("blockCache.diskBytes")).isGreaterThan(tally.cachedBytes());
        assertThat(fetched.get()).as("one request").isLessThanOrEqualTo(16 << 20);
    }

    /** Hazard 49: the hold is the longest that a statement can ask for. */
    @Test
    void aPriorityOutlastsScansOtherWarmUpsAndARestart() throws Exception {
        warm("held", 40, WarmupOptions.NONE.with("ttl", "100 years").hold(Instant.now()));
        close();
        open();
        read("scan", 3 * CACHE_PAGES);
        read("scan", 3 * CACHE_PAGES);
        assertThat(warm("other", 70, 0).get(Measure.UNFIT_BYTES)).isPositive();
        assertThat(read("held", 40)).isZero();

        assertThat(warm("urgent", 80, 2).get(Measure.UNFIT_BYTES)).isZero();
        assertThat(read("urgent", 80)).isZero();
        assertThat(read("held", 40)).isPositive();
    }

    @Test
    void withoutAPriorityTheLaterWarmUpWins() throws Exception {
        warm("first", 80, new Hold(0, System.currentTimeMillis() + 60_000));
        assertThat(warm("second", 80, 0).get(Measure.UNFIT_BYTES)).isZero();
        assertThat(read("second", 80)).isZero();
    }

    @Test
    void anExpiredHoldProtectsNothing() throws Exception {
        warm("old", 80, new Hold(5, System.currentTimeMillis() - 1));
        assertThat(warm("new", 80, 0).get(Measure.UNFIT_BYTES)).isZero();
    }

    @Test
    void clearingATableLeavesTheOthers() throws Exception {
        warm("a", 10, 1);
        warm("b", 10, 1);
        assertThat(cache.clear(new Clearing(Set.of(Layer.ROW), null))).isZero();
        assertThat(cache.clear(new Clearing(Set.of(Layer.BLOCK), Set.of(Folders.ofDirectory("s3a://bucket/a/")))))
                .isGreaterThan(10L * PAGE);
        assertThat(read("b", 10)).isZero();
        assertThat(read("a", 10)).isEqualTo(10L * PAGE);
    }

    @Test
    void theSourcesFailureIsTheWarmUps() {
        Extent missing = Extent.whole(
                () -> {
                    throw new FileNotFoundException("gone");
                },
                1);
        assertThatThrownBy(() -> cache.warmups()
                        .join(new Warming("x", new Hold(0, 0), 1, Warming.Pages.FETCH, 0, null))
                        .start(List.of(missing))
                        .done()
                        .join())
                .hasCauseInstanceOf(FileNotFoundException.class);
    }

    @Test
    void newerPartitionsComeFirst() {
        List<NewestFirst.Age> newestFirst = List.of(
                new NewestFirst.Age("t/id_bucket=0/year=2027/month=10/f", 1),
                new NewestFirst.Age("t/id_bucket=1/year=2027/month=9/f", 3),
                new NewestFirst.Age("t/id_bucket=7/year=2027/month=9/f", 2),
                new NewestFirst.Age("t/id_bucket=9/year=2026/month=12/f", 9));
        List<NewestFirst.Age> shuffled = new ArrayList<>(newestFirst);
        Collections.reverse(shuffled);
        assertThat(NewestFirst.sort(shuffled, age -> age)).isEqualTo(newestFirst);
    }

    private Tally warm(String table, int pages, int priority) {
        return warm(table, pages, new Hold(priority, System.currentTimeMillis() + 3_600_000));
    }

    /** In two ranges, which overlap. */
    private Tally warm(String table, int pages, Hold hold) {
        WarmupRun run =
                cache.warmups().join(new Warming(UUID.randomUUID().toString(), hold, 1, Warming.Pages.FETCH, 0, null));
        WarmupReport report = new WarmupReport();
        long half = (long) pages * PAGE / 2;
        for (long start : List.of(0L, half)) {
            try (RangeWarmup range = run.start(List.of(new Extent(
                    () -> Extent.Opened.of(Optional.of(file(table, pages))), start, half, FileLayout.SEQUENTIAL)))) {
                range.done().join();
                report.add(range.report(new WarmupReport.Node("node", "host"), ""));
            }
        }
        return report.total();
    }

    /** Returns the bytes fetched. */
    private long read(String table, int pages) throws Exception {
        long before = fetched.get();
        ByteBuffer bytes = ByteBuffer.allocate(pages * PAGE);
        file(table, pages).readFully(0, bytes);
        assertThat(IntStream.range(0, pages).allMatch(page -> bytes.get(page * PAGE) == (byte) page))
                .isTrue();
        cache.flush();
        return fetched.get() - before;
    }

    private CachedFile file(String table, int pages) {
        String location = "s3://bucket/" + table + "/data/day=1/file";
        return cache.blocks()
                .open(
                        location,
                        FileVersion.writeOnce(SCOPE, location, (long) pages * PAGE),
                        (position, buffer, offset, length) -> {
                            fetched.addAndGet(length);
                            for (int i = 0; i < length; i += PAGE) {
                                buffer[offset + i] = (byte) ((position + i) / PAGE);
                            }
                        },
                        cache.counters(),
                        WriteAllowance.UNLIMITED);
    }
}
