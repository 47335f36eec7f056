package io.lakecache.spark.files;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakecache.key.Fingerprint;
import io.lakecache.predicate.Pruning;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.plan.CachedFilter;
import io.lakecache.spark.read.Rows;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.DataSourceUtils$;
import org.apache.spark.sql.execution.datasources.FileFormat$;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * Builds the stock read functions of one scan. They can only be built on the driver, and each broadcasts Hadoop's
 * configuration, which takes longer than all the tasks of a hit. So they are kept for the filter's next run.
 */
final class FileReaders {
    private static final StructField ROW_INDEX = new StructField(
            ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME(), DataTypes.LongType, true, Metadata.empty());
    private static final Pattern LOCATION_OPTION =
            Pattern.compile("paths?|basePath|versionAsOf|timestampAsOf", Pattern.CASE_INSENSITIVE);

    private static final class Kept {
        final Cache<Fingerprint, Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>> functions =
                bounded(100);
        final Cache<Fingerprint, Broadcast<SerializableConfiguration>> confs = bounded(20);

        /** The columns that have been read under each filter, and so are probably cached. */
        final Cache<Fingerprint, Boolean> columnsRead = bounded(20_000);

        static <V> Cache<Fingerprint, V> bounded(int entries) {
            return Caffeine.newBuilder()
                    .maximumSize(entries)
                    .expireAfterAccess(Duration.ofHours(1))
                    .executor(Runnable::run)
                    .build();
        }
    }

    private final Kept kept = SparkNode.get().state(Kept.class, Kept::new);
    private final FileSourceScanExec scan;
    private final HadoopFsRelation relation;
    private final FileTable table;
    private final CachedFilter filter;
    private final Fingerprint settings;
    private final List<StructField> required;
    private final Pushed learnt;

    /** Filters for a reader to prune by. */
    private record Pushed(List<Filter> filters, Fingerprint id) {
        static final Pushed NONE = new Pushed(List.of(), Pruning.NONE.id());
    }

    /**
     * The readers of one scan, most of which are often the same one.
     *
     * @param learning prunes by the filter being learnt
     * @param stock prunes by all that the stock scan does
     * @param lacking reads only the columns that are probably not cached
     */
    record Built(
            StockReader learning,
            StockReader stock,
            StockReader unpruned,
            @Nullable StockReader lacking) implements Serializable {
        StockReader forHit(int[] columns, boolean mayPrune) {
            return lacking != null && lacking.reads(columns) ? lacking : mayPrune ? learning : unpruned;
        }
    }

    FileReaders(FileSourceScanExec scan, FileTable table, CachedFilter filter, Map<String, String> settings) {
        this.scan = scan;
        this.relation = scan.relation();
        this.table = table;
        this.filter = filter;
        this.settings = Fingerprint.of("settings").add(settings).build();
        this.required = List.of(scan.requiredSchema().fields());
        this.learnt = pushed(conjunct -> filter.conjuncts().stream().anyMatch(conjunct::semanticEquals));
    }

    /** What decides the values read, beside the file, its partition and each column's own id. */
    Fingerprint context() {
        Map<String, String> options = new HashMap<>(Scala.map(relation.options()));
        options.keySet().removeIf(LOCATION_OPTION.asMatchPredicate());
        Fingerprint.Builder context = Fingerprint.of("spark files")
                .add(relation.fileFormat().getClass().getName())
                .add(options)
                .add(filter.scope());
        if (table.offsets() == FileTable.Offsets.COUNTED_BY_PROJECTION) {
            context.add(relation.dataSchema().json()).add(scan.requiredSchema().json());
        }
        return context.build();
    }

    Pruning pruning() {
        return new Pruning(learnt.id(), table.offsets() != FileTable.Offsets.ROW_INDEX);
    }

    /** {@code mayMiss} is false if the caches are known to have every range. */
    Built build(List<@Nullable Fingerprint> columnIds, boolean mayMiss) {
        StockReader learning = build(required, learnt);
        // Counted offsets mean something only among reads that are pruned alike.
        boolean needsUnpruned = !pruning().counted() && !learnt.filters().isEmpty();
        return new Built(
                learning,
                mayMiss && !filter.filter().ids().whole() ? build(required, pushed(conjunct -> true)) : learning,
                needsUnpruned ? build(required, Pushed.NONE) : learning,
                lacking(columnIds));
    }

    /** A reader of just the columns that earlier runs of this filter have not read, if there are both kinds. */
    private @Nullable StockReader lacking(List<@Nullable Fingerprint> columnIds) {
        List<StructField> lacking = new ArrayList<>();
        for (int column = 0; column < required.size(); column++) {
            Fingerprint key = Fingerprint.of("column read")
                    .add(Objects.requireNonNullElseGet(
                            filter.filter().ids().target(), filter.filter().ids()::id))
                    .add(requireNonNull(columnIds.get(column)))
                    .build();
            if (kept.columnsRead.asMap().putIfAbsent(key, true) == null) {
                lacking.add(required.get(column));
            }
        }
        // Parquet takes a filter on a column that is not read to be a filter on nulls, so none is pushed.
        return table.offsets() == FileTable.Offsets.ROW_INDEX && !lacking.isEmpty() && lacking.size() < required.size()
                ? build(lacking, Pushed.NONE)
                : null;
    }

    Broadcast<SerializableConfiguration> conf() {
        return requireNonNull(kept.confs.get(
                settings,
                key -> SerializableConfiguration.broadcast(
                        relation.sparkSession().sparkContext(), newConf())));
    }

    /** Some of the stock scan's pushed filters. */
    private Pushed pushed(Predicate<Expression> wanted) {
        boolean nested = DataSourceUtils$.MODULE$.supportNestedPredicatePushdown(relation);
        List<Filter> filters = new ArrayList<>();
        Fingerprint.Builder id = Fingerprint.of("pushed filters");
        for (Expression conjunct : Scala.list(scan.dataFilters())) {
            if (wanted.test(conjunct)
                    && conjunct.references().forall(column -> !column.name().equals(ROW_INDEX.name()))) {
                scala.Option<Filter> translated = DataSourceStrategy$.MODULE$.translateFilter(conjunct, nested);
                if (translated.isDefined()) {
                    filter.terms().id(conjunct).ifPresent(key -> {
                        filters.add(translated.get());
                        id.add(key);
                    });
                }
            }
        }
        return filters.isEmpty() ? Pushed.NONE : new Pushed(filters, id.build());
    }

    private StockReader build(List<StructField> columns, Pushed pushed) {
        List<StructField> fields = withRowIndex(columns);
        StructType schema = new StructType(fields.toArray(StructField[]::new));
        Fingerprint key = Fingerprint.of("reader")
                .add(relation.fileFormat().getClass().getName())
                .add(table.readerState())
                .add(settings)
                .add(relation.dataSchema().json())
                .add(relation.partitionSchema().json())
                .add(schema.json())
                .add(pushed.id())
                .add(scan.supportsColumnar())
                .build();
        Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> function = kept.functions.get(
                key,
                unused -> relation.fileFormat()
                        .buildReaderWithPartitionValues(
                                relation.sparkSession(),
                                relation.dataSchema(),
                                relation.partitionSchema(),
                                schema,
                                Scala.seq(pushed.filters()),
                                Scala.with(
                                        relation.options(),
                                        FileFormat$.MODULE$.OPTION_RETURNING_BATCH(),
                                        Boolean.toString(scan.supportsColumnar())),
                                newConf()));
        int[] ordinals = IntStream.concat(
                        required.stream().mapToInt(fields::indexOf),
                        IntStream.range(
                                fields.size(),
                                fields.size() + relation.partitionSchema().size()))
                .toArray();
        return new StockReader(
                requireNonNull(function),
                ordinals,
                table.offsets() == FileTable.Offsets.ROW_INDEX
                        ? List.of(schema.fieldNames()).indexOf(ROW_INDEX.name())
                        : Rows.COUNTED);
    }

    /** The scan's own row index column, if it has one, or ours. */
    private List<StructField> withRowIndex(List<StructField> columns) {
        StructField rowIndex = required.stream()
                .filter(field -> field.name().equals(ROW_INDEX.name()))
                .findFirst()
                .orElse(ROW_INDEX);
        return table.offsets() != FileTable.Offsets.ROW_INDEX || columns.contains(rowIndex)
                ? columns
                : Stream.concat(columns.stream(), Stream.of(rowIndex)).toList();
    }

    private Configuration newConf() {
        return scan.getHadoopConf(relation.sparkSession(), relation.options());
    }
}
