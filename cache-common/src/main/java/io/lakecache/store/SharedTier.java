package io.lakecache.store;

import io.lakecache.config.Layer;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.state.StateFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Entries on object storage, for all the nodes of one version of one engine. It holds nothing until it is attached to a
 * location. A fault is counted and leaves the entry missing, and the storage is then left alone for a while.
 */
public final class SharedTier implements AutoCloseable {
    public static final String LOCATION = "shared-cache.location";

    private static final Logger LOG = LoggerFactory.getLogger(SharedTier.class);
    private static final Duration PAUSE = Duration.ofSeconds(30);
    private static final int WRITERS = 4;
    private static final Pattern NAME = Pattern.compile("\\p{XDigit}{32}");

    private final WriteQueue writes =
            new WriteQueue(WRITERS, Runtime.getRuntime().maxMemory() / 64);
    private final Deque<Place> places = new ConcurrentLinkedDeque<>();
    private final Counters counters;
    private volatile Instant pausedUntil = Instant.MIN;

    private record Place(StateFiles files, String root) {
        String directory(Layer layer) {
            return root + "/" + layer.name().toLowerCase(Locale.ROOT);
        }

        String path(Layer layer, Fingerprint key) {
            return directory(layer) + "/" + key.hex();
        }
    }

    public SharedTier(Counters counters) {
        this.counters = counters;
    }

    /** {@code engine} names the engine with its version. The first attachment that is left is used. Returns what ends this one. */
    public Runnable attach(StateFiles files, String engine) {
        Place place = new Place(
                files,
                "v%s/%s-java-%s"
                        .formatted(Frames.VERSION, engine, Runtime.version())
                        .replaceAll("[^\\w./]", "-"));
        places.add(place);
        return () -> places.remove(place);
    }

    public boolean isOpen() {
        return open() != null;
    }

    /** An entry that is damaged, or of which the decoder makes null, is deleted so that it can be written again. */
    public <V> @Nullable V read(Layer layer, Fingerprint key, Function<byte[], @Nullable V> decoder) {
        Place place = open();
        if (place == null) {
            return null;
        }
        try {
            byte[] payload = Frames.decode(key, place.files().read(place.path(layer, key)));
            V value = payload == null ? null : decoder.apply(payload);
            if (value == null) {
                counters.increment(payload == null ? Counter.SHARED_FAULTS : Counter.SHARED_MISSES);
                place.files().delete(place.path(layer, key));
            } else {
                counters.increment(Counter.SHARED_HITS);
            }
            return value;
        } catch (FileNotFoundException | NoSuchFileException e) {
            counters.increment(Counter.SHARED_MISSES);
        } catch (IOException | RuntimeException e) {
            fault(e);
        }
        return null;
    }

    /** Writes in the background, or not at all if too much is waiting. */
    public void writeLater(Layer layer, Fingerprint key, long sizeBytes, Supplier<ByteBuffer> encoder) {
        if (isOpen()) {
            writes.offer(sizeBytes, () -> write(layer, key, encoder));
        }
    }

    /** Throws if an entry of these folders may be left. */
    public void clear(Layer layer, IntPredicate folders) {
        Place place = places.peek();
        if (place == null) {
            return;
        }
        try {
            for (String name : place.files().list(place.directory(layer))) {
                if (NAME.matcher(name).matches()
                        && folders.test(new Fingerprint(HexFormat.fromHexDigitsToLong(name, 0, 16), 0).folder())) {
                    place.files().delete(place.directory(layer) + "/" + name);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot clear " + LOCATION + ": " + e.getMessage(), e);
        }
    }

    public void drain() throws InterruptedException {
        writes.drain();
    }

    @Override
    public void close() {
        writes.close();
    }

    private void write(Layer layer, Fingerprint key, Supplier<ByteBuffer> encoder) {
        Place place = open();
        try {
            if (place != null) {
                ByteBuffer payload = encoder.get();
                byte[] stored = Frames.encode(
                                key, payload, ByteBuffer.allocate(Frames.storedLength(payload.remaining())))
                        .array();
                counters.add(Counter.SHARED_STORED, place.files().create(place.path(layer, key), stored) ? 1 : 0);
            }
        } catch (IOException | RuntimeException e) {
            fault(e);
        }
    }

    private @Nullable Place open() {
        Place place = places.peek();
        return place == null || pausedUntil.isAfter(Instant.now()) ? null : place;
    }

    private void fault(Exception cause) {
        // A cancelled query says nothing of the storage.
        if (!Thread.currentThread().isInterrupted()) {
            counters.increment(Counter.SHARED_FAULTS);
            pausedUntil = Instant.now().plus(PAUSE);
            LOG.warn("{} is not used for {} s: {}", LOCATION, PAUSE.toSeconds(), cause.toString());
        }
    }
}
