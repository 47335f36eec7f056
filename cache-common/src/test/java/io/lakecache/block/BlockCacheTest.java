package io.lakecache.block;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.CacheFiles;
import io.lakecache.NodeCache;
import io.lakecache.config.Budget;
import io.lakecache.config.NodeSettings;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.metrics.Counter;
import io.lakecache.store.WriteAllowance;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockCacheTest {
    private static final int PAGE = 4096;
    private static final byte[] CONTENT = new byte[100 * PAGE + 123];

    static {
        new Random(7).nextBytes(CONTENT);
    }

    @TempDir
    Path directory;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Source source = (position, buffer, offset, length) -> {
        requests.add(position / PAGE + "+" + (length + PAGE - 1) / PAGE);
        System.arraycopy(CONTENT, (int) position, buffer, offset, length);
    };
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private NodeCache cache;

    @AfterEach
    void close() {
        threads.shutdownNow();
        cache.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void randomReadsThroughATinyCacheEqualPlainReads(long seed) throws Exception {
        // Room for about four pages, so that eviction races with the reads.
        start(31 * PAGE);
        List<Callable<Void>> readers = new ArrayList<>();
        for (int thread = 0; thread < 8; thread++) {
            Random random = new Random(seed * 100 + thread);
            readers.add(() -> {
                CachedStream stream = new CachedStream(open("data", source));
                for (int i = 0; i < 100; i++) {
                    int position = random.nextInt(CONTENT.length);
                    int length = random.nextInt(
                            Math.min(CONTENT.length - position, random.nextBoolean() ? 100 : 30 * PAGE) + 1);
                    stream.seek(position);
                    byte[] actual = random.nextBoolean()
                            ? read(open("data", source), position, length)
                            : stream.readNBytes(length);
                    assertThat(actual)
                            .as("seed %s", seed)
                            .isEqualTo(Arrays.copyOfRange(CONTENT, position, position + length));
                }
                return null;
            });
        }
        for (Future<Void> reader : threads.invokeAll(readers)) {
            reader.get();
        }
        cache.flush();
        read(open("other", source), 0, 10);
        cache.flush();
        requests.clear();
        read(open("other", source), 0, 10);
        assertThat(requests).as("the cache still admits pages").isEmpty();
        assertThat(cache.counters().get(Counter.DISK_FAULTS)).isZero();
    }

    @Test
    void adjacentMissesAreOneRequest() throws Exception {
        start(1 << 24);
        read(open("data", source), 5 * PAGE, 1);
        read(open("data", source), PAGE + 1, 9 * PAGE);
        assertThat(requests).containsExactly("5+1", "1+4", "6+5");
    }

    @Test
    void concurrentReadersFetchEachPageOnce() throws Exception {
        start(1 << 24);
        CyclicBarrier barrier = new CyclicBarrier(16);
        Callable<byte[]> reader = () -> {
            barrier.await();
            return read(open("data", source), 0, CONTENT.length);
        };
        for (Future<byte[]> result : threads.invokeAll(Collections.nCopies(16, reader))) {
            assertThat(result.get()).isEqualTo(CONTENT);
        }
        assertThat(cache.counters().get(Counter.BLOCK_FETCHED_BYTES)).isEqualTo(CONTENT.length);
    }

    @Test
    void oneReadersFailureIsNotAnothers() throws Exception {
        start(1 << 24);
        FutureTask<byte[]> second = new FutureTask<>(() -> read(open("data", source), 0, 10));
        Source failing = (position, buffer, offset, length) -> {
            Thread waiter = new Thread(second);
            waiter.start();
            while (waiter.getState() != Thread.State.WAITING && !second.isDone()) {
                Thread.onSpinWait();
            }
            throw new IOException("denied");
        };
        assertThatThrownBy(() -> read(open("data", failing), 0, 10)).hasMessage("denied");
        assertThat(second.get()).isEqualTo(Arrays.copyOf(CONTENT, 10));
    }

    @Test
    void damagedPagesAreFetchedAgainAfterARestart() throws Exception {
        start(1 << 24);
        read(open("data", source), 0, CONTENT.length);
        cache.close();
        List<Path> pages = CacheFiles.entries(directory);
        CacheFiles.truncate(pages.get(0), 50);
        CacheFiles.flipByte(pages.get(1), 50);
        start(1 << 24);

        assertThat(read(open("data", source), 0, CONTENT.length)).isEqualTo(CONTENT);
        assertThat(cache.counters().get(Counter.BLOCK_FETCHED_BYTES)).isBetween(PAGE + 1L, 2L * PAGE);
        cache.flush();
        requests.clear();
        assertThat(read(open("data", source), 0, CONTENT.length)).isEqualTo(CONTENT);
        assertThat(requests).isEmpty();
    }

    @Test
    void aStreamFetchesFurtherAheadAsItGoes() throws Exception {
        start(1 << 24);
        CachedStream stream = new CachedStream(open("data", source));
        for (byte expected : CONTENT) {
            assertThat((byte) stream.read()).isEqualTo(expected);
        }
        assertThat(stream.read()).isEqualTo(-1);
        assertThat(requests).containsExactly("0+16", "16+48", "64+37");
    }

    @Test
    void confidentialPagesNeverReachTheDisk() throws Exception {
        start(1 << 24);
        FileVersion version = version("data").asConfidential();
        for (int run = 0; run < 2; run++) {
            assertThat(read(
                            cache.blocks().open("data", version, source, cache.counters(), WriteAllowance.UNLIMITED),
                            0,
                            CONTENT.length))
                    .isEqualTo(CONTENT);
        }
        cache.flush();
        assertThat(requests).hasSize(1);
        assertThat(CacheFiles.entries(directory)).isEmpty();
    }

    @Test
    void readingPastTheEndFails() {
        start(1 << 24);
        assertThatThrownBy(() -> read(open("data", source), CONTENT.length - 1, 2))
                .isInstanceOf(EOFException.class)
                .hasMessageContaining("data");
    }

    private void start(long diskBytes) {
        cache = NodeCache.acquire(new NodeSettings(List.of(directory), PAGE, Map.of(Budget.BLOCK_DISK, diskBytes)));
    }

    private CachedFile open(String location, Source from) {
        return cache.blocks().open(location, version(location), from, cache.counters(), WriteAllowance.UNLIMITED);
    }

    private static FileVersion version(String location) {
        return FileVersion.writeOnce(
                new StorageScope(Fingerprint.of("scope").build(), false), location, CONTENT.length);
    }

    private static byte[] read(CachedFile file, int position, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.readFully(position, ByteBuffer.wrap(bytes));
        return bytes;
    }
}
