package io.lakecache.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.NodeCache;
import io.lakecache.config.Budget;
import io.lakecache.config.KeyIndex;
import io.lakecache.config.NodeSettings;
import io.lakecache.filter.Value;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.predicate.Matches;
import io.lakecache.predicate.Pruning;
import io.lakecache.scan.ScanRange;
import io.lakecache.state.StateFiles;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyIndexesTest {
    private static final int ROWS = 300_000;
    private static final String FILE = "s3://lake/t/data/3f2c1e9a-0000-4000-8000-000000000000.parquet";
    private static final KeyIndexes.Storage NO_REMOTE = location -> {
        throw new AssertionError(location);
    };

    @TempDir
    Path home;

    private NodeCache cache;

    @BeforeEach
    void start() {
        cache = NodeCache.acquire(
                new NodeSettings(List.of(home.resolve("cache")), 4096, Map.of(Budget.INDEX_MEMORY, 100_000L)));
    }

    @AfterEach
    void stop() {
        cache.close();
    }

    /** The index is eleven times the memory budget. */
    @Test
    void everyKeyIsFoundInUnderFourBytesAndFewOthersAre() throws IOException {
        IndexedRange range = range(KeyIndex.Persistence.LOCAL);
        build(range, row -> row % 1_000 == 7 ? null : Value.of(row * 7_919L));
        assertThat(cache.statistics().get("keyIndex.diskBytes")).isBetween(3L * ROWS, 4L * ROWS);
        assertThat(cache.indexes().memoryBytes()).isZero();
        new Random(1)
                .ints(500, 0, ROWS)
                .filter(row -> row % 1_000 != 7)
                .forEach(row -> assertThat(find(range, Value.of(row * 7_919L))
                                .orElseThrow()
                                .candidates())
                        .contains(50 + row)
                        .hasSizeLessThan(ROWS / 100));
        List<Long> absent = LongStream.range(0, 100_000)
                .mapToObj(key -> KeyHash.add(KeyHash.START, Value.of(-1 - key)))
                .toList();
        assertThat(cache.indexes()
                        .find(range, absent, NO_REMOTE, cache.counters())
                        .orElseThrow()
                        .candidateCount())
                .isLessThan(ROWS / 25);
        assertThat(cache.indexes().build(range, NO_REMOTE, cache.counters())).isEmpty();
    }

    @Test
    void repeatedAndLongKeysAreFoundInEveryRow() throws IOException {
        IndexedRange range = range(KeyIndex.Persistence.MEMORY);
        build(range, row -> Value.of(("k".repeat(500) + row % 3).getBytes(UTF_8)));
        assertThat(find(range, Value.of(("k".repeat(500) + 2).getBytes(UTF_8)))
                        .orElseThrow()
                        .candidates())
                .hasSize(ROWS)
                .startsWith(50);
    }

    @Test
    void anIndexThatDoesNotFitSaysSo() {
        assertThatThrownBy(() -> build(range(KeyIndex.Persistence.MEMORY), Value::of))
                .hasMessageContaining("key-index.max-memory");
    }

    @Test
    void anUnfinishedOrDamagedSegmentIsNotUsedAndIsBuiltAgain() throws IOException {
        IndexedRange range = range(KeyIndex.Persistence.LOCAL);
        cache.indexes().build(range, NO_REMOTE, cache.counters()).orElseThrow().add(0, 1, false);
        assertThat(find(range, Value.of(1))).isEmpty();
        build(range, Value::of);
        damage(home.resolve("cache"));
        assertThat(find(range, Value.of(1))).isEmpty();
        build(range, Value::of);
        assertThat(find(range, Value.of(1))).isPresent();
    }

    @Test
    void sharedSegmentsServeANodeWithAnEmptyDiskUntilTheirFileIsGone() throws IOException {
        IndexedRange range = range(KeyIndex.Persistence.CLOUD_NATIVE);
        build(range, Value::of);
        cache.indexes().clear(folder -> true);
        assertThat(find(range, Value.of(9)).orElseThrow().candidates()).contains(59);

        damage(home.resolve("shared"));
        cache.indexes().clear(folder -> true);
        assertThat(find(range, Value.of(9))).isEmpty();
        build(range, Value::of);

        SharedSegments shared = new SharedSegments(StateFiles.at(range.index().location(), NO_REMOTE::open));
        shared.retain(() -> Set.of(FILE.replace("s3:", "s3a:")));
        assertThat(home.resolve("shared/segments")).isNotEmptyDirectory();
        shared.retain(Set::of);
        assertThat(home.resolve("shared/segments")).isEmptyDirectory();
    }

    /** Segments outlast releases, so these values must not change. */
    @Test
    void hashesAreThoseOfFormatOne() {
        assertThat(Stream.of(Value.of(1), Value.of("a".getBytes(UTF_8)), Value.of(BigInteger.TEN))
                        .map(value -> KeyHash.add(KeyHash.add(KeyHash.START, value), value)))
                .containsExactly(946341362201826456L, -6822423450144972563L, -3142455466615214936L);
    }

    private IndexedRange range(KeyIndex.Persistence persistence) {
        FileVersion file =
                FileVersion.writeOnce(new StorageScope(Fingerprint.of("scope").build(), false), FILE, 100);
        return new IndexedRange(
                new KeyIndex(List.of("id"), persistence, home.resolve("shared").toString()),
                new ScanRange(file, 0, 100, Fingerprint.of("context").build(), ROWS, Pruning.NONE),
                FILE,
                List.of(Fingerprint.of("id").build()),
                null);
    }

    /** The range's first row is the file's fiftieth. */
    private void build(IndexedRange range, IntFunction<Value> keys) throws IOException {
        SegmentBuilder builder =
                cache.indexes().build(range, NO_REMOTE, cache.counters()).orElseThrow();
        for (int row = 0; row < ROWS; row++) {
            Value key = keys.apply(row);
            builder.add(50 + row, key == null ? 0 : KeyHash.add(KeyHash.START, key), key == null);
        }
        builder.finish();
    }

    private Optional<Matches> find(IndexedRange range, Value key) {
        return cache.indexes().find(range, List.of(KeyHash.add(KeyHash.START, key)), NO_REMOTE, cache.counters());
    }

    private static void damage(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file :
                    files.filter(path -> path.toFile().length() > 100_000).toList()) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[9] ^= 1;
                Files.write(file, bytes);
            }
        }
    }
}
