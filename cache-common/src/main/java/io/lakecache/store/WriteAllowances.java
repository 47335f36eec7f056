package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.config.Limit;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps one query from replacing all that a node has on disk. A node is not told when a query ends. */
public final class WriteAllowances {
    /** Writing the entries of a small range takes longer than learning it again from its cached pages. */
    private static final int MAX_SMALL_RANGES = 500;

    private final Cache<String, WriteAllowance> queries = Caffeine.newBuilder()
            .expireAfterAccess(Duration.ofMinutes(10))
            .maximumSize(10_000)
            .executor(Runnable::run)
            .build();
    private final Limit limit;
    private final Counters counters;

    public WriteAllowances(Limit limit, Counters counters) {
        this.limit = limit;
        this.counters = counters;
    }

    public WriteAllowance of(String query) {
        return requireNonNull(queries.get(query, unused -> new OfQuery()));
    }

    private final class OfQuery implements WriteAllowance {
        private final AtomicLong written = new AtomicLong();
        private final AtomicLong smallRanges = new AtomicLong();

        @Override
        public boolean take(long bytes) {
            boolean allowed = written.addAndGet(bytes) <= limit.bytes();
            counters.add(Counter.DISK_CAPPED_BYTES, allowed ? 0 : bytes);
            return allowed;
        }

        @Override
        public boolean takeSmallRange() {
            return smallRanges.incrementAndGet() <= MAX_SMALL_RANGES;
        }
    }
}
