package io.lakecache.spark.read;

import io.lakecache.NodeCache;
import io.lakecache.fetch.Warming;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counters;
import io.lakecache.placement.RangeSummary;
import io.lakecache.rows.ScanColumn;
import io.lakecache.scan.Hit;
import io.lakecache.scan.Learning;
import io.lakecache.scan.RangeRead;
import io.lakecache.scan.ScanFilter;
import io.lakecache.scan.ScanRange;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.read.VectorFormat.Chunk;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One scan under a cached filter, as it is sent to the executors. Each task has its own copy. */
public final class CachedScan implements Serializable {
    private static final long serialVersionUID = 1;

    /** What the scan's consumer takes. */
    public enum Output {
        BATCHES,
        ROWS,
        UNSAFE_ROWS
    }

    private final ScanFilter filter;
    private final long filterNumber;
    private final @Nullable ScanKey key;
    private final ArrayList<Expression> conjuncts;
    private final StructType schema;
    private final ArrayList<@Nullable Fingerprint> columnIds;
    private final Output output;
    private final Fingerprint identity;
    private final ScanMetrics metrics;
    private final RangeReports reports;

    private transient @Nullable List<ScanColumn<Values, Chunk>> columns;
    private transient @Nullable Matchers matchers;
    private transient @Nullable UnsafeProjection toUnsafe;

    /** {@code conjuncts} are those to learn, bound to the scan's output. */
    public CachedScan(
            ScanFilter filter,
            long filterNumber,
            @Nullable ScanKey key,
            List<Expression> conjuncts,
            StructType schema,
            List<@Nullable Fingerprint> columnIds,
            Output output,
            Fingerprint identity,
            ScanMetrics metrics,
            RangeReports reports) {
        this.filter = filter;
        this.filterNumber = filterNumber;
        this.key = key;
        this.conjuncts = new ArrayList<>(conjuncts);
        this.schema = schema;
        this.columnIds = new ArrayList<>(columnIds);
        this.output = output;
        this.identity = identity;
        this.metrics = metrics;
        this.reports = reports;
    }

    /** Whether Spark can hold every column in a vector. */
    public static boolean supports(StructType schema) {
        return !schema.existsRecursively(type -> type instanceof UserDefinedType
                || type instanceof NullType
                || type instanceof GeometryType
                || type instanceof GeographyType
                || type instanceof TimeType);
    }

    /** The result gives what {@link Output} says. */
    public Rows.Reader open(RangeInput input) {
        ScanRange range = input.range();
        NodeCache cache = SparkNode.get().cache();
        Counters counters = cache.counters().ofFilter(filterNumber).child();
        Warming warming = filter.warming();
        if (key != null && warming != null && warming.index() != null) {
            return index(key, input, counters);
        }
        RangeRead<Values, Chunk> read =
                range != null && (key != null || !filter.ids().isEmpty()) && mayRead(cache, range, input)
                        ? cache.scans()
                                .open(
                                        range,
                                        filter,
                                        columns(),
                                        () -> key == null ? Optional.empty() : key.find(input, counters),
                                        counters,
                                        SparkNode.allowance(cache))
                        : new RangeRead.Stock<>(null);
        Rows.Reader reader = filter.warming() == null ? reader(read, input) : warm(read, input);
        return new Rows.Reader() {
            private Iterator<InternalRow> unread = Collections.emptyIterator();
            private boolean closed;

            @Override
            public @Nullable Object next() throws IOException {
                Object next = unread.hasNext() ? unread.next() : reader.next();
                if (output != Output.BATCHES && next instanceof ColumnarBatch batch) {
                    unread = batch.rowIterator();
                    next = unread.next();
                }
                metrics.addOutputRows(next instanceof ColumnarBatch batch ? batch.numRows() : next == null ? 0 : 1);
                return output == Output.UNSAFE_ROWS && next instanceof InternalRow row ? unsafe(row) : next;
            }

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    report(range, read.finding(), counters);
                    reader.close();
                }
            }
        };
    }

    private Rows.Reader reader(RangeRead<Values, Chunk> read, RangeInput input) {
        if (read instanceof RangeRead.Skip) {
            return Rows.EMPTY;
        } else if (read instanceof Hit<Values, Chunk> hit) {
            return HitReader.forEngine(hit, columns(), input);
        } else if (read instanceof Learning<Values, Chunk> learning) {
            return learn(learning, input);
        }
        Rows.Reader stock = input.readStock();
        return stock != null ? stock : new ScanReader(input.readPruned(), schema, new DeleteMask(input), null, null);
    }

    private Rows.Reader learn(Learning<Values, Chunk> learning, RangeInput input) {
        Hit<Values, Chunk> base = learning.base();
        Rows rows = base == null ? input.readAll() : HitReader.forLearning(base, columns(), input);
        if (matchers == null) {
            matchers = new Matchers(conjuncts);
        }
        RowMatcher matcher =
                matchers.of(rows, base != null || output == Output.BATCHES).orElse(null);
        if (matcher == null) {
            learning.giveUp();
        }
        return new ScanReader(rows, schema, new DeleteMask(input), learning, matcher);
    }

    private Rows.Reader index(ScanKey built, RangeInput input, Counters counters) {
        try {
            if (input.range() != null) {
                built.build(input, schema, counters);
            }
            return Rows.EMPTY;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads for as long as that adds to the caches, and gives no rows. */
    private Rows.Reader warm(RangeRead<Values, Chunk> read, RangeInput input) {
        try (Rows.Reader reader = read.isCollecting() ? reader(read, input) : Rows.EMPTY) {
            while (read.isCollecting() && reader.next() != null) {
                TaskContext.get().killTaskIfInterrupted();
            }
            return Rows.EMPTY;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** If not, the stock reader is left to report why. */
    private boolean mayRead(NodeCache cache, ScanRange range, RangeInput input) {
        try {
            cache.accessChecks().check(identity, range.file(), input::checkAccess);
            return true;
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    private void report(@Nullable ScanRange range, RangeRead.@Nullable Finding finding, Counters counters) {
        metrics.add(counters);
        if (range != null && finding != null) {
            RangeSummary.of(range, filter.ids(), finding, SparkNode.get().location())
                    .ifPresent(reports::add);
        }
    }

    private InternalRow unsafe(InternalRow row) {
        if (row instanceof UnsafeRow) {
            return row;
        }
        if (toUnsafe == null) {
            toUnsafe = UnsafeProjection.create(schema.asNullable());
        }
        return toUnsafe.apply(row);
    }

    private List<ScanColumn<Values, Chunk>> columns() {
        if (columns == null) {
            columns = IntStream.range(0, schema.size())
                    .mapToObj(column -> new ScanColumn<>(
                            columnIds.get(column),
                            new VectorFormat(schema.apply(column).dataType())))
                    .toList();
        }
        return columns;
    }
}
