package io.lakecache.spark.results;

import io.lakecache.result.Flight;
import io.lakecache.result.ResultCache;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.V2CommandExec;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * Serves a cached result, or runs its one child and stores what is collected from it. It passes for a command, the only
 * kind of node that adaptive execution starts below, so that a query can wait for an identical one before any stage runs.
 */
public final class LakecacheResultExec extends V2CommandExec {
    private static final long serialVersionUID = 1;
    private static final int ROW_OVERHEAD_BYTES = 64;

    private final transient Seq<SparkPlan> query;
    private final transient Verdict verdict;
    private final AtomicBoolean collected = new AtomicBoolean();

    /** Public because Spark copies plan nodes by reflection. */
    public LakecacheResultExec(Seq<SparkPlan> query, Verdict verdict) {
        this.query = query;
        this.verdict = verdict;
    }

    @Override
    public Seq<InternalRow> run() {
        return Scala.seq(((Verdict.Hit) verdict).result().rows());
    }

    /** A plan that is collected again keeps the versions that it was planned with, and its key may no longer describe them. */
    @Override
    public InternalRow[] executeCollect() {
        if (query.isEmpty()) {
            return super.executeCollect();
        }
        return verdict instanceof Verdict.Miss miss && !collected.getAndSet(true)
                ? collectOnce(miss)
                : query.head().executeCollect();
    }

    private InternalRow[] collectOnce(Verdict.Miss miss) {
        ResultCache cache = SparkNode.get().cache().results();
        while (true) {
            ResultCache.Turn<Verdict.Rows> turn = cache.begin(miss.key(), Verdict.Rows.class);
            if (turn instanceof ResultCache.Turn.Hit<Verdict.Rows> hit) {
                return hit.value().rows().toArray(InternalRow[]::new);
            } else if (turn instanceof ResultCache.Turn.Lead<Verdict.Rows> lead) {
                try (Flight flight = lead.flight()) {
                    return store(query.head().executeCollect(), miss, cache, flight);
                }
            }
            await(((ResultCache.Turn.Follow<Verdict.Rows>) turn).flight());
        }
    }

    private static InternalRow[] store(InternalRow[] rows, Verdict.Miss miss, ResultCache cache, Flight flight) {
        long bytes = Stream.of(rows)
                .mapToLong(row -> row instanceof UnsafeRow packed
                        ? ROW_OVERHEAD_BYTES + packed.getSizeInBytes()
                        : Integer.MAX_VALUE)
                .sum();
        if (!cache.fits(rows.length, bytes)) {
            cache.refuse(miss.key(), miss.tables().get());
        } else if (miss.isCurrent().getAsBoolean()) {
            cache.put(
                    miss.key(),
                    new Verdict.Rows(Stream.of(rows).map(InternalRow::copy).toList()),
                    Verdict.Rows.FORMAT,
                    bytes,
                    flight,
                    miss.isDecrypted());
        }
        return rows;
    }

    private static void await(Flight flight) {
        try {
            flight.await(Duration.ofMinutes(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while an identical query ran");
        }
    }

    @Override
    public RDD<InternalRow> doExecute() {
        return query.isEmpty() ? super.doExecute() : query.head().execute();
    }

    @Override
    public InternalRow[] executeTake(int limit) {
        return query.isEmpty() ? super.executeTake(limit) : query.head().executeTake(limit);
    }

    @Override
    public InternalRow[] executeTail(int limit) {
        return query.isEmpty() ? super.executeTail(limit) : query.head().executeTail(limit);
    }

    @Override
    public scala.collection.Iterator<InternalRow> executeToIterator() {
        return query.isEmpty() ? super.executeToIterator() : query.head().executeToIterator();
    }

    @Override
    public Seq<Attribute> output() {
        return verdict instanceof Verdict.Hit hit
                ? hit.query().output()
                : query.head().output();
    }

    @Override
    public Partitioning outputPartitioning() {
        return query.isEmpty() ? super.outputPartitioning() : query.head().outputPartitioning();
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return query.isEmpty() ? super.outputOrdering() : query.head().outputOrdering();
    }

    @Override
    public String argString(int maxFields) {
        return verdict.text();
    }

    @Override
    public Seq<SparkPlan> children() {
        return query;
    }

    @Override
    public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
        return new LakecacheResultExec(children, verdict);
    }

    @Override
    public Seq<Object> otherCopyArgs() {
        return Scala.seq(List.of(verdict));
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return List.of(query).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof LakecacheResultExec;
    }
}
