package io.lakecache.block;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.config.Limit;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.metrics.Counters;
import io.lakecache.metrics.Usage;
import io.lakecache.store.DiskStore;
import io.lakecache.store.MemoryStore;
import io.lakecache.store.Threads;
import io.lakecache.store.WriteAllowance;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;

/** Pages of remote files on local disk. The pages of table metadata, which every query plans with, stay in memory too. */
public final class BlockCache implements AutoCloseable {
    private static final List<String> METADATA_ENDINGS =
            List.of(".metadata.json", ".metadata.json.gz", ".stats", ".puffin");
    private static final Pattern MANIFEST_NAME = Pattern.compile("(-m\\d+|/snap-[^/]*)\\.avro$");
    private static final int MAX_KNOWN_LENGTHS = 20_000;

    private static final int PARALLEL_FETCHES = 32;

    final int pageSize;
    final DiskStore disk;
    final MemoryStore<ByteBuffer> memory;
    final MemoryStore<ParsedFile.Contents> parsed;
    final Limit parsedLimit;
    final ReadSpeeds speeds;

    /** Pages from the moment that a reader sets out to fetch them until they are on disk. */
    final ConcurrentMap<Fingerprint, CompletableFuture<ByteBuffer>> arriving = new ConcurrentHashMap<>();

    private final Cache<Fingerprint, Long> lengths = Caffeine.newBuilder()
            .maximumSize(MAX_KNOWN_LENGTHS)
            .executor(Runnable::run)
            .build();

    /** For readers that ask for several ranges at once. */
    final ThreadPoolExecutor fetchers = Threads.idlePool("lakecache-fetcher", PARALLEL_FETCHES, Duration.ofSeconds(30));

    public BlockCache(int pageSize, Limit memoryLimit, Limit parsedLimit, DiskStore disk, LongSupplier nanoClock) {
        this.pageSize = pageSize;
        this.disk = disk;

        this.memory = new MemoryStore<>(memoryLimit, ByteBuffer::capacity);
        this.parsed = new MemoryStore<>(parsedLimit, ParsedFile.Contents::bytes);
        this.parsedLimit = parsedLimit;
        this.speeds = new ReadSpeeds(nanoClock);
    }

    public static boolean isMetadata(String location) {
        return location.endsWith(".avro")
                ? MANIFEST_NAME.matcher(location).find()
                : METADATA_ENDINGS.stream().anyMatch(location::endsWith);
    }

    /** Asks the store for the length of a file. */
    public interface LengthSource {
        long length() throws IOException;
    }

    /**
     * The version of a write-once file. Metadata files are opened without a length, so theirs is remembered; a data
     * file's comes with the table's metadata.
     */
    public FileVersion writeOnceVersion(StorageScope scope, String location, LengthSource source) throws IOException {
        if (!isMetadata(location)) {
            return FileVersion.writeOnce(scope, location, source.length());
        }
        Fingerprint key = Fingerprint.of("length").add(scope.id()).add(location).build();
        Long length = lengths.getIfPresent(key);
        if (length == null) {
            length = source.length();
            lengths.put(key, length);
        }
        return FileVersion.writeOnce(scope, location, length);
    }

    /** The source is asked only for what the cache lacks. */
    public CachedFile open(
            String location, FileVersion version, Source source, Counters reader, WriteAllowance allowance) {
        Counters counters = reader.ofTable(version.id().folder());
        ParsedFile.noteOpening(this, version.id(), counters);
        return new CachedFile(this, location, version, source, counters, allowance);
    }

    @Override
    public void close() {
        fetchers.shutdown();
    }

    public void clear(IntPredicate folders) {
        memory.clear(folders);
        parsed.clear(folders);
        disk.clear(folders);
    }

    /** With the pages of the other processes that use the same directories. */
    public long sharedDiskBytes() {
        return disk.sharedBytes();
    }

    public long diskCapacityBytes() {
        return disk.capacityBytes();
    }

    public long memoryBytes() {
        return memory.usedBytes();
    }

    public long parsedBytes() {
        return parsed.usedBytes();
    }

    public void reportMemory(Usage.Entries usage) {
        memory.report(usage);
    }

    public void reportParsed(Usage.Entries usage) {
        parsed.report(usage);
    }
}
