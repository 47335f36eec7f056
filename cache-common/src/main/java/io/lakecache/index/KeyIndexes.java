package io.lakecache.index;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.config.Budget;
import io.lakecache.config.KeyIndex;
import io.lakecache.config.Limit;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.metrics.Usage;
import io.lakecache.predicate.Matches;
import io.lakecache.predicate.Pruning;
import io.lakecache.state.StateFiles;
import io.lakecache.store.DiskStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.roaringbitmap.RoaringBitmap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's share of all key indexes. A range without a sound segment is simply scanned. */
public final class KeyIndexes {
    private static final Logger LOG = LoggerFactory.getLogger(KeyIndexes.class);

    private final LocalSegments local;
    private final Cache<String, SharedSegments> shared = Caffeine.newBuilder()
            .maximumSize(1_000)
            .expireAfterAccess(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();

    /** Opens a location on object storage with the engine's own credentials. */
    public interface Storage {
        StateFiles open(String location);
    }

    public KeyIndexes(Limit memory, DiskStore disk) {
        this.local = new LocalSegments(memory, disk);
    }

    /** The rows of the range that may hold one of the keys. Empty if the index cannot tell. */
    public Optional<Matches> find(IndexedRange range, List<Long> hashes, Storage storage, Counters scan) {
        Counters counters = scan.ofTable(range.range().file().id().folder());
        try {
            Optional<Matches> rows = find(range, hashes, storage);
            counters.increment(rows.isPresent() ? Counter.INDEX_HITS : Counter.INDEX_MISSES);
            return rows;
        } catch (IOException | RuntimeException e) {
            LOG.debug("A range is scanned without its index", e);
            counters.increment(Counter.INDEX_MISSES);
            return Optional.empty();
        }
    }

    /** Empty if the range is indexed already. Finishing throws if the segment cannot be kept. */
    public Optional<SegmentBuilder> build(IndexedRange range, Storage storage, Counters counters) throws IOException {
        if (isIntact(range, storage)) {
            return Optional.empty();
        }
        return Optional.of(new SegmentBuilder((rows, segment) -> {
            SegmentName name = new SegmentName(range.family(), range.bounds(), rows);
            boolean kept = local.put(range.key(name.toString()), segment, range.persistence())
                    && keep(range, new Manifest(rows, List.of(name)));
            if (range.persistence() == KeyIndex.Persistence.CLOUD_NATIVE) {
                shared(range, storage).write(name, segment);
            } else if (!kept) {
                throw new IOException("The key index does not fit into "
                        + (range.persistence() == KeyIndex.Persistence.MEMORY ? Budget.INDEX_MEMORY : Budget.INDEX_DISK)
                                .key());
            }
            counters.add(Counter.INDEXED_ROWS, rows.count());
        }));
    }

    public void clear(IntPredicate folders) {
        local.clear(folders);
    }

    public long memoryBytes() {
        return local.memoryBytes();
    }

    public void reportMemory(Usage.Entries usage) {
        local.reportMemory(usage);
    }

    private Optional<Matches> find(IndexedRange range, List<Long> hashes, Storage storage) throws IOException {
        Manifest manifest = manifest(range, storage).orElse(null);
        if (manifest == null) {
            return Optional.empty();
        }
        RoaringBitmap rows = new RoaringBitmap();
        for (SegmentName name : manifest.segments()) {
            try {
                Segment.find(local.open(range.key(name.toString()), range.persistence(), hashes.size()), hashes, rows);
            } catch (FileNotFoundException e) {
                byte[] fetched = fetch(range, name, storage).orElseThrow(() -> e);
                Segment.find((position, length) -> ByteBuffer.wrap(fetched).slice(position, length), hashes, rows);
            }
        }
        rows.and(RoaringBitmap.bitmapOfRange(
                manifest.rows().first(), manifest.rows().end()));
        return Optional.of(Matches.of(rows, new Matches.Origin(manifest.rows().count(), 0, Pruning.NONE)));
    }

    /** Reads the segments whole, so that damage is found before a query finds it. */
    private boolean isIntact(IndexedRange range, Storage storage) throws IOException {
        Manifest manifest = manifest(range, storage).orElse(null);
        for (SegmentName name : manifest == null ? List.<SegmentName>of() : manifest.segments()) {
            boolean lost = range.persistence() == KeyIndex.Persistence.CLOUD_NATIVE
                    && !shared(range, storage).family(name.family()).contains(name);
            if (lost
                    || (local.read(range.key(name.toString()), range.persistence()) == null
                            && fetch(range, name, storage).isEmpty())) {
                return false;
            }
        }
        return manifest != null;
    }

    private Optional<Manifest> manifest(IndexedRange range, Storage storage) throws IOException {
        byte[] stored = local.read(range.key(range.family() + range.bounds()), range.persistence());
        if (stored != null || range.persistence() != KeyIndex.Persistence.CLOUD_NATIVE) {
            return Optional.ofNullable(stored).map(Manifest::decode);
        }
        List<SegmentName> available = shared(range, storage).family(range.family());
        Optional<Manifest> found = available.stream()
                .filter(name -> name.bounds().equals(range.bounds()))
                .findFirst()
                .map(name -> new Manifest(name.rows(), List.of(name)));
        if (found.isEmpty() && !available.isEmpty() && range.isPortable()) {
            found = RowSpan.ofParquet(requireNonNull(range.portable()).bytes(), range.range())
                    .flatMap(rows -> Manifest.covering(rows, available));
        }
        found.ifPresent(manifest -> keep(range, manifest));
        return found;
    }

    private boolean keep(IndexedRange range, Manifest manifest) {
        return local.put(range.key(range.family() + range.bounds()), manifest.encode(), range.persistence());
    }

    private Optional<byte[]> fetch(IndexedRange range, SegmentName name, Storage storage) throws IOException {
        Optional<byte[]> segment = range.persistence() == KeyIndex.Persistence.CLOUD_NATIVE
                ? shared(range, storage).read(name)
                : Optional.empty();
        segment.ifPresent(bytes -> local.put(range.key(name.toString()), bytes, range.persistence()));
        return segment;
    }

    private SharedSegments shared(IndexedRange range, Storage storage) {
        return requireNonNull(shared.get(
                range.index().location(), location -> new SharedSegments(StateFiles.at(location, storage::open))));
    }
}
