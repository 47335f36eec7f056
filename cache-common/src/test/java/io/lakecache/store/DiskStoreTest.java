package io.lakecache.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.CacheFiles;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskStoreTest {
    private static final int KB = 1024;

    @TempDir
    Path directory;

    private final WriteQueue queue = new WriteQueue(1, 1 << 30);
    private final Counters counters = new Counters();

    @AfterEach
    void close() {
        queue.close();
    }

    @Test
    void anyPartOfAnEntryCanBeRead() throws Exception {
        DiskStore store = open(64 << 20);
        Random random = new Random(1);
        for (int length :
                new int[] {1, Frames.PAYLOAD_BYTES - 1, Frames.PAYLOAD_BYTES, Frames.PAYLOAD_BYTES + 1, 700_001}) {
            write(store, length, length);
            assertThat(store.read(key(length))).isEqualTo(content(length, length));
            for (int i = 0; i < 50; i++) {
                int from = random.nextInt(length);
                byte[] part = new byte[1 + random.nextInt(length - from)];
                assertThat(store.read(key(length), length, from, ByteBuffer.wrap(part)))
                        .isTrue();
                assertThat(part).isEqualTo(Arrays.copyOfRange(content(length, length), from, from + part.length));
            }
        }
    }

    @Test
    void damageIsAMissUntilTheEntryIsWrittenAgain() throws Exception {
        DiskStore store = open(64 << 20);
        for (int damage = 0; damage < 4; damage++) {
            write(store, 1, 200 * KB);
            assertThat(store.read(key(1))).isEqualTo(content(1, 200 * KB));
            Path file = CacheFiles.entries(directory).get(0);
            switch (damage) {
                case 0 -> CacheFiles.flipByte(file, 100 * KB);
                case 1 -> CacheFiles.truncate(file, 1000);
                case 2 -> CacheFiles.truncate(file, Frames.FRAME_BYTES);
                default ->
                    Files.write(
                            file,
                            Frames.encode(key(2), ByteBuffer.wrap(content(2, 200 * KB)), ByteBuffer.allocate(1 << 20))
                                    .array());
            }
            assertThat(store.read(key(1))).isNull();
            assertThat(counters.get(Counter.DISK_FAULTS)).isEqualTo(damage + 1);
        }
    }

    @Test
    void thousandsOfTinyEntriesStayWithinTheLimitInAllocatedBytes() throws Exception {
        DiskStore store = open(1 << 20);
        for (int i = 0; i < 3000; i++) {
            write(store, i, 10);
        }
        assertThat(CacheFiles.allocatedBytes(directory.resolve("test-v1"))).isBetween(700L * KB, 1024L * KB);
        assertThat(store.read(key(2999))).isEqualTo(content(2999, 10));
    }

    @Test
    void storesThatShareADirectoryShareItsEntriesAndItsLimit() throws Exception {
        List<DiskStore> stores = List.of(open(2 << 20), open(2 << 20), open(2 << 20));
        Random random = new Random(2);
        for (int i = 0; i < 600; i++) {
            write(stores.get(i < 100 ? 0 : random.nextInt(3)), i, 30 * KB);
            assertThat(stores.get(random.nextInt(3)).read(key(i))).isEqualTo(content(i, 30 * KB));
        }
        assertThat(CacheFiles.allocatedBytes(directory.resolve("test-v1"))).isBetween(1500L * KB, 2048L * KB);
    }

    @Test
    void aScanDoesNotEvictWhatIsReused() throws Exception {
        DiskStore store = open(1 << 20);
        for (int i = 0; i < 10; i++) {
            write(store, i, 30 * KB);
            store.recordUse(key(i), 1);
        }
        for (int i = 100; i < 400; i++) {
            write(store, i, 30 * KB);
        }
        assertThat(IntStream.range(0, 10)).allMatch(i -> store.contains(key(i)));
        assertThat(store.contains(key(100))).isFalse();
    }

    @Test
    void restartWithHalfTheRoomAndAStrayFileKeepsSomeEntries() throws Exception {
        DiskStore before = open(2 << 20);
        for (int i = 0; i < 50; i++) {
            write(before, i, 30 * KB);
        }
        Path stray = Files.writeString(CacheFiles.entries(directory).get(0).resolveSibling("notes.txt"), "stray");
        Files.writeString(directory.resolve("test-v1/ledger"), "damaged ledger bytes");

        DiskStore after = open(1 << 20);
        assertThat(IntStream.range(0, 50)
                        .filter(i -> Arrays.equals(after.read(key(i)), content(i, 30 * KB)))
                        .count())
                .isBetween(20L, 32L);
        assertThat(CacheFiles.allocatedBytes(directory.resolve("test-v1"))).isLessThanOrEqualTo(1 << 20);
        assertThat(stray).exists();
    }

    @Test
    void aDiskThatRefusesWritesLosesOnlyThose() throws Exception {
        DiskStore store = open(1 << 20);
        write(store, 1, KB);
        Path drafts = CacheFiles.entries(directory).get(0).getParent().resolveSibling("incoming");
        Files.delete(drafts);
        Files.createFile(drafts);
        write(store, 2, KB);
        assertThat(store.read(key(2))).isNull();
        assertThat(counters.get(Counter.DISK_FAULTS)).isEqualTo(1);

        Files.delete(drafts);
        write(store, 2, KB);
        assertThat(store.read(key(2))).isEqualTo(content(2, KB));
        assertThat(store.read(key(1))).isEqualTo(content(1, KB));
    }

    @Test
    void aDirectoryDeletedWhileRunningComesBackPrivate() throws Exception {
        DiskStore store = open(1 << 20);
        write(store, 1, KB);
        Files.move(directory.resolve("test-v1"), directory.resolve("gone"));
        assertThat(store.read(key(1))).isNull();
        write(store, 1, KB);
        assertThat(store.read(key(1))).isEqualTo(content(1, KB));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("test-v1"))))
                .isEqualTo("rwx------");
    }

    @Test
    void severalDirectoriesAreAllUsed() throws Exception {
        List<Path> parents = List.of(directory.resolve("a"), directory.resolve("b"));
        DiskStore store = new DiskStore(parents, "test", new Limit(8 << 20), SegmentedLru::new, queue, counters);
        for (int i = 0; i < 100; i++) {
            write(store, i, KB);
        }
        for (Path parent : parents) {
            assertThat(CacheFiles.entries(parent)).hasSizeBetween(30, 70);
        }
    }

    @Test
    void writesBeyondTheQueuesLimitAreDropped() throws Exception {
        Semaphore disk = new Semaphore(0);
        try (WriteQueue small = new WriteQueue(1, 10 * KB)) {
            DiskStore store =
                    new DiskStore(List.of(directory), "test", new Limit(1 << 20), SegmentedLru::new, small, counters);
            small.drain();
            store.writeLater(key(1), 8 * KB, () -> ByteBuffer.allocate(1), disk::acquireUninterruptibly);
            store.writeLater(key(2), 8 * KB, () -> ByteBuffer.allocate(1), disk::release);
            small.drain();
            assertThat(counters.get(Counter.DISK_DROPPED_WRITES)).isEqualTo(1);
            assertThat(store.contains(key(2))).isFalse();
        }
    }

    private DiskStore open(long limitBytes) throws Exception {
        DiskStore store =
                new DiskStore(List.of(directory), "test", new Limit(limitBytes), SegmentedLru::new, queue, counters);
        queue.drain();
        return store;
    }

    private void write(DiskStore store, int id, int length) throws InterruptedException {
        store.writeLater(key(id), length, () -> ByteBuffer.wrap(content(id, length)), () -> {});
        queue.drain();
    }

    private static Fingerprint key(int id) {
        return Fingerprint.of("test").add(id).build();
    }

    private static byte[] content(int id, int length) {
        byte[] bytes = new byte[length];
        new Random(id).nextBytes(bytes);
        return bytes;
    }
}
