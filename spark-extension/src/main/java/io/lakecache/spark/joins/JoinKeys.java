package io.lakecache.spark.joins;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Longs;
import io.lakecache.key.Fingerprint;
import io.lakecache.spark.keys.PlanKey;
import io.lakecache.spark.node.SparkNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the keys of join filters, once for each version of the tables that they come from. Serves one scan. */
public final class JoinKeys {
    private static final Logger LOG = LoggerFactory.getLogger(JoinKeys.class);
    private static final int MAX_KEYS = 4_000_000;
    private static final int MAX_LOOKED_UP_KEYS = 10_000;
    private static final int MIN_KEYS_PER_TASK = 1 << 16;

    /** A larger table's keys are collected only when one version of it is joined again. */
    private static final int SMALL_TABLE_ROWS = 1_000_000;

    private static final class Kept {
        /** Empty where there are too many. */
        final Cache<Fingerprint, Optional<KeySet>> sets = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(Runtime.getRuntime().maxMemory() / 100)
                .weigher((Fingerprint key, Optional<KeySet> set) ->
                        4096 + Math.toIntExact(set.map(KeySet::sizeBytes).orElse(0L)))
                .build();
    }

    private final SparkSession session;
    private final Fingerprint scope;

    private final IdentityHashMap<LogicalPlan, Optional<Fingerprint>> versions = new IdentityHashMap<>();

    public JoinKeys(SparkSession session, Fingerprint scope) {
        this.session = session;
        this.scope = scope;
    }

    /** Names the filter's other side, for counting its runs. Empty if its keys cannot be cached. */
    public Optional<Fingerprint> name(JoinFilter filter) {
        return key(filter, filter.buildRows() > SMALL_TABLE_ROWS)
                .map(own -> Fingerprint.of("join")
                        .add(own)
                        .addUnordered(filter.reducers().stream()
                                .flatMap(reducer -> name(reducer).stream())
                                .toList())
                        .build());
    }

    /** Empty if the keys are too many, or cannot be had. The query then reports any error itself. */
    public Optional<KeySet> collect(JoinFilter filter) {
        try {
            Fingerprint own = key(filter, true).orElse(null);
            if (own == null) {
                return Optional.empty();
            }
            Fingerprint.Builder id = Fingerprint.of("collected keys").add(scope).add(own);
            List<Expression> reductions = new ArrayList<>();
            for (JoinFilter reducer : filter.reducers()) {
                Optional<KeySet> keys = collect(reducer);
                id.add(keys.map(KeySet::id).orElse(scope));
                keys.ifPresent(set -> reductions.add(set.mayContain(reducer.probeKeys())));
            }
            return SparkNode.get().state(Kept.class, Kept::new).sets.get(id.build(), () -> run(filter, reductions));
        } catch (Exception e) {
            LOG.info("A join runs without its cached filter", e);
            return Optional.empty();
        }
    }

    /** The keys themselves, for a key index. Empty if they are many, or could differ from those that the join will see. */
    public Optional<List<InternalRow>> rows(JoinFilter filter) {
        try {
            if (key(filter, true).isEmpty()
                    || (filter.buildRows() > SMALL_TABLE_ROWS && !(filter.build() instanceof Filter))) {
                return Optional.empty();
            }
            InternalRow[] rows = QueryExecution.prepareExecutedPlan(
                            session, JoinFilter.select(filter.buildKeys(), filter.build()))
                    .executeTake(MAX_LOOKED_UP_KEYS + 1);
            return Optional.of(List.of(rows)).filter(keys -> keys.size() <= MAX_LOOKED_UP_KEYS);
        } catch (Exception e) {
            LOG.info("A join runs without the key index", e);
            return Optional.empty();
        }
    }

    private Optional<Fingerprint> key(JoinFilter filter, boolean versioned) {
        List<Expression> read = new ArrayList<>(filter.buildKeys());
        filter.reducers().forEach(reducer -> read.add(JoinFilter.hash(reducer.probeKeys())));
        return PlanKey.of(
                JoinFilter.project(read, filter.build()),
                leaf -> versioned
                        ? versions.computeIfAbsent(
                                leaf, table -> filter.versions().apply(table, true))
                        : filter.versions().apply(leaf, false));
    }

    private Optional<KeySet> run(JoinFilter filter, List<Expression> reductions) {
        LogicalPlan rows = filter.build();
        for (Expression reduction : reductions) {
            rows = new Filter(reduction, rows);
        }
        JavaRDD<InternalRow> hashes = QueryExecution.prepareExecutedPlan(
                        session, JoinFilter.project(filter.buildKeys(), rows))
                .execute()
                .toJavaRDD();
        // Bounds what the driver is sent, and leaves room for tasks of unequal size.
        int limit =
                Math.min(MAX_KEYS, Math.max(MIN_KEYS_PER_TASK, 4 * MAX_KEYS / Math.max(1, hashes.getNumPartitions())));
        List<long[]> parts = hashes.mapPartitions(
                        task -> List.of(take(task, limit + 1)).iterator())
                .collect();
        if (parts.stream().anyMatch(part -> part.length > limit)
                || parts.stream().mapToLong(part -> part.length).sum() > MAX_KEYS) {
            return Optional.empty();
        }
        long[] all = Longs.concat(parts.toArray(long[][]::new));
        Arrays.sort(all);
        return Optional.of(new KeySet(
                session.sparkContext(),
                IntStream.range(0, all.length)
                        .filter(i -> i == 0 || all[i] != all[i - 1])
                        .mapToLong(i -> all[i])
                        .toArray()));
    }

    private static long[] take(Iterator<InternalRow> rows, int limit) {
        LongStream.Builder hashes = LongStream.builder();
        for (int taken = 0; taken < limit && rows.hasNext(); taken++) {
            hashes.add(rows.next().getLong(0));
        }
        return hashes.build().toArray();
    }
}
