package io.lakecache.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.CacheFiles;
import io.lakecache.NodeCache;
import io.lakecache.config.Admission;
import io.lakecache.config.Budget;
import io.lakecache.config.NodeSettings;
import io.lakecache.filter.FilterIds;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.metrics.Counter;
import io.lakecache.predicate.Matches;
import io.lakecache.predicate.Pruning;
import io.lakecache.rows.CachedColumn;
import io.lakecache.rows.ColumnFormat;
import io.lakecache.rows.ScanColumn;
import io.lakecache.store.WriteAllowance;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

/** Drives the scan cache as an engine would, over a range whose one column holds each row's offset. */
class ScanCacheTest {
    private static final int ROWS = 200_000;
    private static final int BATCH = 1_000;
    private static final List<ScanColumn<int[], int[]>> COLUMNS =
            List.of(new ScanColumn<>(Fingerprint.of("column").build(), new Ints()));
    private static final FileVersion FILE =
            FileVersion.writeOnce(new StorageScope(Fingerprint.of("scope").build(), false), "file", 100);

    @TempDir
    Path directory;

    private NodeCache cache;
    private FileVersion file = FILE;
    private Pruning pruning = Pruning.NONE;
    private WriteAllowance allowance = WriteAllowance.UNLIMITED;
    private List<FilterIds.Cover> covers = List.of();

    @BeforeEach
    void start() {
        cache = NodeCache.acquire(new NodeSettings(
                List.of(directory),
                4096,
                Map.of(
                        Budget.PREDICATE_MEMORY,
                        1L << 20,
                        Budget.ROW_MEMORY,
                        4L << 20,
                        Budget.PREDICATE_DISK,
                        2L << 20,
                        Budget.ROW_DISK,
                        2L << 20)));
    }

    @AfterEach
    void stop() {
        cache.close();
    }

    @Test
    void rowsAreServedFromMemoryAndAfterARestartFromDisk() {
        IntPredicate filter = row -> row % 20 == 3;
        learn(1, filter, ROWS).finish();
        assertThat(served(1)).isEqualTo(IntStream.range(0, ROWS).filter(filter).toArray());
        stop();
        start();
        assertThat(served(1)).isEqualTo(IntStream.range(0, ROWS).filter(filter).toArray());
    }

    @Test
    void anUnfinishedReadLeavesNothing() {
        learn(1, row -> row % 100 == 0, ROWS / 2).close();
        assertThat(open(1)).isInstanceOf(Learning.class);
        assertThat(cache.statistics()).containsEntry("rowCache.memoryBytes", 0L);
    }

    @Test
    void aRangeWithoutMatchesIsSkipped() {
        learn(1, row -> false, ROWS).finish();
        assertThat(open(1)).isInstanceOf(RangeRead.Skip.class);
        assertThat(cache.counters().get(Counter.SKIPPED_ROWS)).isEqualTo(ROWS);
    }

    @Test
    void scatteredUnselectiveFiltersAreGivenUpEarly() {
        assertThat(learn(1, row -> row % 2 == 0, 20_000).isActive()).isFalse();
        assertThat(open(1)).isInstanceOf(RangeRead.Stock.class);
    }

    @Test
    void clusteredMatchesAreKeptUpToHalfARange() {
        learn(1, row -> row < ROWS / 3, ROWS).finish();
        Hit<int[], int[]> next = (Hit<int[], int[]>) open(1);
        assertThat(next.missingColumns()).as("values wait for the next run").containsExactly(0);
        next.addValues(0, next.candidates(), next.candidateCount());
        next.finish();
        assertThat(served(1)).startsWith(IntStream.range(0, ROWS / 3).toArray()).hasSizeLessThan(ROWS / 2);
        learn(2, row -> row > ROWS / 3, ROWS).finish();
        assertThat(open(2)).isInstanceOf(RangeRead.Stock.class);
    }

    @Test
    void aFilterThatLeavesOnlyHolesIsGivenUpEarly() {
        assertThat(learn(1, row -> row % 500 != 0, 20 * BATCH).isActive()).isFalse();
    }

    @Test
    void mostOfALongRunIsNotEvaluated() {
        AtomicInteger evaluated = new AtomicInteger();
        assertThat(learn(1, row -> evaluated.incrementAndGet() > 0, ROWS).isActive())
                .isFalse();
        assertThat(evaluated.get()).isLessThan(ROWS / 6);
    }

    @Test
    void aQueryWritesOnlySoManySmallRanges() throws InterruptedException {
        allowance = cache.allowances().of("query");
        IntStream.range(0, 500).forEach(range -> allowance.takeSmallRange());
        learn(1, row -> row == 500, BATCH).finish();
        cache.flush();
        assertThat(served(1)).containsExactly(500);
        assertThat(cache.statistics())
                .containsEntry("predicateCache.diskBytes", 0L)
                .containsEntry("rowCache.diskBytes", 0L);

        allowance = cache.allowances().of("next query");
        learn(2, row -> row == 501, BATCH).finish();
        cache.flush();
        assertThat(cache.statistics().get("predicateCache.diskBytes")).isPositive();
    }

    @Test
    void offsetsOutOfOrderProveNothing() {
        Learning<int[], int[]> learning = learn(1, row -> row == 500, BATCH);
        learning.addCandidate(7);
        learning.finish();
        assertThat(open(1)).isInstanceOf(RangeRead.Stock.class);
    }

    @Test
    void aColumnWithMissingValuesIsNotPublished() {
        Learning<int[], int[]> learning = learn(1, row -> row == 500, BATCH);
        learning.addCandidate(BATCH);
        learning.finish();
        assertThat(((Hit<int[], int[]>) open(1)).missingColumns()).containsExactly(0);
    }

    @Test
    void decryptedValuesNeverReachTheDisk() throws Exception {
        file = FILE.asConfidential();
        learn(1, row -> row == 5, ROWS).finish();
        assertThat(served(1)).containsExactly(5);
        cache.flush();
        assertThat(CacheFiles.entries(directory)).isEmpty();
    }

    @Test
    void offsetsTakeUnderFourBytesEach() {
        RoaringBitmap matches = new RoaringBitmap();
        new Random(1).ints(5_000, 0, 5_000_000).forEach(matches::add);
        assertThat(Matches.of(matches, new Matches.Origin(5_000_000, 1, Pruning.NONE))
                        .sizeBytes())
                .isLessThan(4L * matches.getCardinality());
    }

    @Test
    void budgetsHoldOverTenThousandFilters() throws Exception {
        for (int filter = 0; filter < 10_000; filter++) {
            int remainder = filter % 11;
            learn(filter, row -> (row + row / 11 * (remainder + 1)) % 11 == remainder, 2 * BATCH)
                    .finish();
        }
        cache.flush();
        Map<String, Long> statistics = cache.statistics();
        for (String tier :
                List.of("predicateCache.memory", "predicateCache.disk", "rowCache.memory", "rowCache.disk")) {
            assertThat(statistics.get(tier + "Bytes")).as(tier).isBetween(1L, statistics.get(tier + "MaxBytes"));
        }
    }

    @Test
    void underMemoryPressureAnEntryCoarsensTowardMayMatch() {
        file = FILE.asConfidential();
        IntPredicate clustered = row -> row > 150_000 && row < 160_000 && row % 2 == 0;
        learn(0, clustered, ROWS).finish();
        for (int filter = 1; filter < 10_000; filter++) {
            learn(filter, row -> false, BATCH).finish();
            Collections.nCopies(30, filter).forEach(this::open);
        }
        int[] rows = ((Learning<int[], int[]>) open(0)).base().candidates();
        assertThat(cache.counters().get(Counter.PREDICATE_COARSE_HITS)).isEqualTo(1);
        assertThat(rows)
                .contains(IntStream.range(0, ROWS).filter(clustered).toArray())
                .hasSizeBetween(9_000, 10_000);
    }

    @Test
    void twoEntriesTogetherServeTheRowsOfEither() {
        learn(1, row -> row % 30 == 0, ROWS).finish();
        learn(2, row -> row % 45 == 0, ROWS).finish();
        covers = List.of(new FilterIds.Cover(List.of(id(1), id(2)), false));
        assertThat(served(3))
                .isEqualTo(IntStream.range(0, ROWS)
                        .filter(row -> row % 30 == 0 || row % 45 == 0)
                        .toArray());
    }

    @Test
    void rowsCountedUnderOtherPruningAreNeverReadFromTheFile() {
        pruning = new Pruning(id(1), true);
        learn(1, row -> row < ROWS / 3, ROWS).finish();
        learn(2, row -> row % 100 == 0, ROWS).finish();
        pruning = new Pruning(id(2), true);
        assertThat(open(1)).as("its values are not cached").isInstanceOf(Learning.class);
        assertThat(served(2)).hasSize(ROWS / 100);
    }

    @Test
    void aFilterIsAdmittedOnItsSecondQuery() {
        Fingerprint filter = Fingerprint.of("filter").build();
        assertThat(cache.history().admit("t", filter, 1, Admission.DEFAULT)).isFalse();
        assertThat(cache.history().admit("t", filter, 1, Admission.DEFAULT))
                .as("a self-join")
                .isFalse();
        assertThat(cache.history().admit("u", filter, 2, Admission.DEFAULT))
                .as("another table")
                .isFalse();
        assertThat(cache.history().admit("t", filter, 2, Admission.DEFAULT)).isTrue();
    }

    @Test
    void theCursorFindsCandidatesAndNoticesALostOne() {
        CandidateCursor cursor = new CandidateCursor(new int[] {2, 12, 16, 25});
        assertThat(cursor.select(10, position -> position)).containsExactly(2);
        assertThat(cursor.select(5, position -> 10 + 2L * position)).containsExactly(1, 3);
        assertThatThrownBy(cursor::checkDone).hasMessageContaining("row 25");
        assertThatThrownBy(() -> cursor.select(10, position -> 30 + position)).hasMessageContaining("row 25");
    }

    private RangeRead<int[], int[]> open(int filter) {
        ScanRange range = new ScanRange(file, 0, 100, Fingerprint.of("context").build(), ROWS, pruning);
        return cache.scans()
                .open(
                        range,
                        new ScanFilter(new FilterIds(id(filter), true, covers), true, true, 0.1, null),
                        COLUMNS,
                        Optional::empty,
                        cache.counters(),
                        allowance);
    }

    private static Fingerprint id(int filter) {
        return Fingerprint.of("filter").add(filter).build();
    }

    private Learning<int[], int[]> learn(int id, IntPredicate filter, int rows) {
        Learning<int[], int[]> learning = (Learning<int[], int[]>) open(id);
        for (int start = 0; start < rows && learning.isActive(); start += BATCH) {
            int[] matches = IntStream.range(start, start + BATCH)
                    .filter(learning.presumesMatches() ? row -> true : filter)
                    .toArray();
            IntStream.of(matches).forEach(learning::addCandidate);
            learning.addValues(0, matches, matches.length);
            learning.endBatch(BATCH);
        }
        return learning;
    }

    private int[] served(int filter) {
        Hit<int[], int[]> hit = (Hit<int[], int[]>) open(filter);
        int[] values = IntStream.range(0, hit.candidateCount())
                .map(rank -> hit.chunk(0, rank)[rank % CachedColumn.CHUNK_ROWS])
                .toArray();
        assertThat(hit.candidates()).isEqualTo(values);
        return values;
    }

    private static final class Ints implements ColumnFormat<int[], int[]> {
        @Override
        public Builder<int[], int[]> newBuilder(int expectedRows) {
            IntBuffer buffer = IntBuffer.allocate(CachedColumn.CHUNK_ROWS);
            return new Builder<>() {
                @Override
                public void append(int[] values, int from, int count) {
                    buffer.put(values, from, count);
                }

                @Override
                public long sizeBytes() {
                    return 4L * buffer.position();
                }

                @Override
                public int[] build() {
                    return Arrays.copyOf(buffer.array(), buffer.position());
                }
            };
        }

        @Override
        public int[] values(int[] chunk) {
            return chunk;
        }

        @Override
        public long sizeBytes(int[] chunk) {
            return 4L * chunk.length;
        }

        @Override
        public byte[] encode(int[] chunk) {
            ByteBuffer bytes = ByteBuffer.allocate(4 * chunk.length);
            bytes.asIntBuffer().put(chunk);
            return bytes.array();
        }

        @Override
        public int[] decode(ByteBuffer encoded) {
            int[] chunk = new int[encoded.remaining() / 4];
            encoded.asIntBuffer().get(chunk);
            return chunk;
        }
    }
}
