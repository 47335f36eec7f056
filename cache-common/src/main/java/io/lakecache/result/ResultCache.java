package io.lakecache.result;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.config.Layer;
import io.lakecache.config.Limit;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.metrics.Refusals;
import io.lakecache.store.BenefitStore;
import io.lakecache.store.SharedTier;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Results in the memory of a coordinator or driver, and in the shared tier. A key holds the exact version of every input, so an entry is never
 * invalidated: it only stops being asked for.
 */
public final class ResultCache {
    private static final int MAX_LISTED_FILES = 20_000;
    private static final Duration MAX_LISTING_TIME = Duration.ofSeconds(5);

    /** What to do about a query. */
    public sealed interface Turn<V> {
        /** Serve this. */
        record Hit<V>(V value) implements Turn<V> {}

        /** Run the query, offer its result, and close the flight. */
        record Lead<V>(Flight flight) implements Turn<V> {}

        /** Wait for the flight, and ask again. */
        record Follow<V>(Flight flight) implements Turn<V> {}
    }

    private final Limit resultMemory;
    private final BenefitStore<StoredResult> results;
    private final BenefitStore<StoredResult> partials;
    private final Map<Fingerprint, Flight> flights = new ConcurrentHashMap<>();
    private final Cache<String, Boolean> unlistable = Caffeine.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofHours(1))
            .executor(Runnable::run)
            .build();
    private final SharedTier shared;
    private final Counters counters;
    private final Refusals refusals;
    private volatile ResultSettings settings = ResultSettings.DEFAULT;

    /** Partial aggregates get a third of the memory. */
    public ResultCache(Limit memory, SharedTier shared, Counters counters, Refusals refusals) {
        this.resultMemory = memory.share(2 / 3.0);
        this.results = new BenefitStore<>(resultMemory, (key, entry) -> {});
        this.partials = new BenefitStore<>(memory.share(1 / 3.0), (key, entry) -> {});
        this.shared = shared;
        this.counters = counters;
        this.refusals = refusals;
        configure(UnaryOperator.identity());
    }

    public Refusals refusals() {
        return refusals;
    }

    public ResultSettings settings() {
        return settings;
    }

    public synchronized void configure(UnaryOperator<ResultSettings> change) {
        settings = change.apply(settings);
        results.limitEntries(settings.maxEntries());
    }

    /** As {@link #find}, but counts no hit. */
    public <V> @Nullable V peek(Fingerprint key, ResultFormat<V> format) {
        StoredResult entry = fresh(results.find(key));
        if (entry == null) {
            entry = shared.read(Layer.RESULT, key, encoded -> fresh(StoredResult.decode(encoded, format)));
            if (entry != null) {
                keep(results, key, entry);
            }
        }
        return entry == null ? null : format.type().cast(entry.value());
    }

    public <V> @Nullable V find(Fingerprint key, ResultFormat<V> format) {
        return peek(key, format) == null ? null : use(results, key, format.type(), Counter.RESULT_HITS);
    }

    /** Looks only in the memory, so it follows a {@link #peek} or a {@link #find}. */
    public <V> Turn<V> begin(Fingerprint key, Class<V> type) {
        Flight own = new Flight(ended -> flights.remove(key, ended));
        Flight other = flights.putIfAbsent(key, own);
        // Looked up after the flight is taken, or one that has just ended would be computed again.
        V value = use(results, key, type, Counter.RESULT_HITS);
        if (value != null) {
            own.close();
            return new Turn.Hit<>(value);
        }
        if (other != null && fresh(results.find(key)) == null) {
            return new Turn.Follow<>(other);
        }
        counters.increment(Counter.RESULT_MISSES);
        return new Turn.Lead<>(own);
    }

    public boolean fits(long rows, long bytes) {
        return rows <= settings.maxRows() && bytes <= Math.min(settings.maxBytes(), resultMemory.bytes());
    }

    /** Stores the whole result of a query that has succeeded, and whose inputs still have the versions in the key.
     * {@code decrypted} says whether it may hold data that must not be written out. */
    public <V> void put(
            Fingerprint key, V value, ResultFormat<V> format, long bytes, Flight flight, BooleanSupplier decrypted) {
        StoredResult entry = new StoredResult(value, bytes, flight.elapsedNanos(), Instant.now());
        keep(results, key, entry);
        if (shared.isOpen() && !decrypted.getAsBoolean()) {
            shared.writeLater(Layer.RESULT, key, bytes, () -> entry.encode(format));
        }
        counters.increment(Counter.RESULT_STORED);
    }

    /** Notes a result that does not {@link #fits fit}. */
    public void refuse(Fingerprint key, List<String> tables) {
        refusals.ofResult(
                tables,
                "it is larger than " + ResultSettings.MAX_ROWS + " or " + ResultSettings.MAX_SIZE + " allows",
                null);
        keep(results, key, new StoredResult(null, 0, 0, Instant.now()));
    }

    public <V> @Nullable V findPartial(Fingerprint key, Class<V> type) {
        return use(partials, key, type, Counter.PARTIAL_HITS);
    }

    public void putPartial(Fingerprint key, Object value, long bytes, long nanos) {
        keep(partials, key, new StoredResult(value, bytes, nanos, Instant.now()));
        counters.increment(Counter.PARTIALS_STORED);
    }

    /**
     * Guards the listing of a table that has no other version. The result takes the files found so far, and throws once
     * they are too many. Such a table is not listed again for an hour.
     */
    public IntConsumer listingGuard(String table) {
        long deadline = System.nanoTime() + MAX_LISTING_TIME.toNanos();
        IntConsumer guard = files -> {
            if (files > MAX_LISTED_FILES || System.nanoTime() - deadline > 0) {
                unlistable.put(table, true);
            }
            if (unlistable.getIfPresent(table) != null) {
                throw new UncacheableException("a table has too many files to list for each query");
            }
        };
        guard.accept(0);
        return guard;
    }

    /** A result is of several tables, so all go. */
    public void clear() {
        results.clear(folder -> true);
        partials.clear(folder -> true);
        shared.clear(Layer.RESULT, folder -> true);
    }

    public long memoryBytes() {
        return results.usedBytes() + partials.usedBytes();
    }

    private <V> @Nullable V use(BenefitStore<StoredResult> store, Fingerprint key, Class<V> type, Counter hits) {
        StoredResult entry = fresh(store.find(key));
        if (entry == null || entry.value() == null) {
            return null;
        }
        keep(store, key, entry);
        counters.increment(hits);
        return type.cast(entry.value());
    }

    private @Nullable StoredResult fresh(@Nullable StoredResult entry) {
        return entry == null || entry.stored().plus(settings.expiry()).isBefore(Instant.now()) ? null : entry;
    }

    private static void keep(BenefitStore<StoredResult> store, Fingerprint key, StoredResult entry) {
        store.use(key, entry, entry.bytes(), entry.nanos() / (256.0 + entry.bytes()));
    }
}
